import fs from "node:fs";
import { expect, test } from "vitest";
import { estimateTokens } from "../../src/compact/core/estimate.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { classify } from "../../src/reports/discover/classify.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

const PLACES = {
  claude: "~/.claude/projects/-home-user-proj/a.jsonl",
  gemini: "~/.gemini/tmp/proj/chats/session-a.jsonl",
  codex: "~/.codex/sessions/2026/12/25/rollout-a.jsonl",
};

function withSessions(texts) {
  const box = sandbox();
  for (const [agent, text] of Object.entries(texts)) box.write(PLACES[agent], text);
  return box;
}
const everyAgent = () => withSessions(Object.fromEntries(Object.keys(PLACES).map((one) => [one, transcript(one)])));
const report = (box, ...args) => JSON.parse(box.rtk(["discover", "--format", "json", ...args]).stdout);

/** Two lines in Claude's format. */
function claudeCall(command, content, { cwd = "/shop", daysAgo = 0, toolUseResult } = {}) {
  const [id, timestamp] = [crypto.randomUUID(), new Date(Date.now() - daysAgo * 86_400_000).toISOString()];
  return [
    { type: "tool_use", id, name: "Bash", input: { command } },
    { type: "tool_result", tool_use_id: id, content },
  ]
    .map((block) => `${JSON.stringify({ message: { content: [block] }, cwd, timestamp, toolUseResult })}\n`)
    .join("");
}

test("it reads all three agents before init, shows progress and stores nothing", () => {
  const box = everyAgent();
  const files = () => fs.readdirSync(box.root, { recursive: true });
  const before = files();
  const { stdout, stderr, status } = box.rtk(["discover"]);
  expect(status).toBe(0);
  expect(stderr).toContain("Reading transcripts: 0 of 3");
  expect(stdout).toMatch(/would have saved an estimated [\d,]+ of [\d,]+ tokens .* in 27 commands/);
  for (const row of [/^claude +9 /m, /^gemini +9 /m, /^codex +9 /m, /^npm test +3 /m, /^seq +6 .* no filter$/m])
    expect(stdout).toMatch(row);
  expect(stdout).toMatch(/^cat +3 .* exact on purpose$/m);
  expect(stdout).not.toMatch(/cart\.test|private|12000/);
  expect(files()).toEqual(before);
});

test("the saving is what the filters give", () => {
  const box = withSessions({ claude: transcript("claude") });
  const raw = JSON.parse(/"Exit code 1\\n(?:[^"\\]|\\.)*"/.exec(transcript("claude"))[0]).replace(/.*\n/, "");
  const compacted = box.rtk(["compact", "--command", "npm test", "--exit", "1"], { input: raw }).stdout;
  const [baseline, shown] = [raw, compacted].map((text) => estimateTokens(Buffer.from(text)));
  const [row] = report(box).covered;
  expect(row).toMatchObject({ name: "npm test", commands: 1, baseline });
  expect(row.saved).toBeCloseTo(baseline - shown, -1);
  expect(row.percent).toBeGreaterThan(50);
});

test.each(["claude", "gemini"])(
  "in %s the saving is also a share of all tool output, less rtk's own words",
  (agent) => {
    const { agents, allToolOutput } = report(withSessions({ [agent]: transcript(agent), codex: transcript("codex") }));
    const shell = agents.find(({ name }) => name === agent);
    expect(allToolOutput).toMatchObject({ sessions: 1, saved: shell.saved - allToolOutput.ownWords });
    expect(allToolOutput.ownWords).toBeGreaterThan(20);
    expect(allToolOutput.baseline / shell.baseline).toBeCloseTo(1, 1);
  },
);

test("a file read counts towards all tool output, and not towards the shell's", () => {
  const read = claudeCall("", "word ".repeat(1000).trim()).replace('"Bash"', '"Read"');
  expect(report(withSessions({ claude: claudeCall("hostname", "one") + read }))).toMatchObject({
    total: { baseline: 1 },
    allToolOutput: { baseline: 1001 },
  });
});

test("the baseline is what the agent showed, so fitting under its cut can cost tokens", () => {
  const preview = `<persisted-output>\n${"x".repeat(2000)}\n</persisted-output>`;
  const unknown = (count) => Array.from({ length: count }, (_, n) => `${(n * 7919).toString(36)} checked\n`).join("");
  const savedOn = (stdout, persistedOutputSize) => {
    const toolUseResult = { stdout, persistedOutputSize };
    return report(withSessions({ claude: claudeCall("npm test", preview, { toolUseResult }) })).total;
  };
  const noisy = "the same line again\n".repeat(1000) + unknown(700);
  const fits = savedOn(noisy, 31_000);
  expect(fits.baseline).toBeLessThan(1000);
  expect(fits.saved).toBeLessThan(0);
  expect(savedOn(noisy, 3_000_000).saved).toBe(0);
});

test("output that rtk had compacted is not counted", () => {
  const texts = {
    claude: transcript("claude.with-rtk"),
    gemini: transcript("gemini.with-rtk"),
    codex: transcript("codex.code-mode"),
  };
  expect(report(withSessions(texts))).toMatchObject({ alreadyCompacted: 3, total: { commands: 2, saved: 0 } });
});

test("the user's config applies, and a broken one is named", () => {
  const box = everyAgent();
  box.write("~/.config/rtk/config.toml", 'exclude_commands = ["npm"]');
  expect(report(box).uncovered).toContainEqual(expect.objectContaining({ name: "npm test", reason: "left-alone" }));
  box.write("~/.config/rtk/config.toml", "route =");
  expect(box.rtk(["discover"])).toMatchObject({ status: 1, stderr: expect.stringContaining("config.toml:1") });
});

test("--since, --project, --all and --limit choose what is shown", () => {
  const box = sandbox();
  const calls = [
    claudeCall("old", "a b c", { daysAgo: 40 }),
    claudeCall("here", "a b", { cwd: `${box.cwd}/src` }),
    claudeCall("beside", "a", { cwd: `${box.cwd}-two` }),
  ];
  box.write(PLACES.claude, `${calls.join("")}{"cut`);
  const names = (...args) => report(box, ...args).uncovered.map(({ name }) => name);
  expect([names(), names("--all")]).toEqual(Array(2).fill(["old", "here", "beside"]));
  expect(names("--since", "30")).toEqual(["here", "beside"]);
  expect([names("--project"), names("-p", "."), names("-p", "shop")]).toEqual([["here"], ["here"], ["old"]]);
  expect(names("--limit", "1")).toEqual(["old"]);
  expect(box.rtk(["discover"]).stdout).toContain("Broken lines skipped: 1");
  expect(box.rtk(["discover", "--since", "soon"]).status).toBe(1);
});

test("with no transcripts it says so", () => {
  expect(sandbox().rtk(["discover"])).toMatchObject({ status: 0, stdout: "Found no shell commands to replay.\n" });
});

test.each([
  ["cd app && npm test 2>&1 | tail -50", "npm test", undefined],
  ["npm test > out.txt", "npm test", "left-alone"],
  ["npm test &", "npm test", "left-alone"],
  ["RTK_DISABLED=1 npm test", "npm test", "left-alone"],
  ["HOME=/x npm test", "npm test", "left-alone"],
  ["npm test; cat secret.txt", "cat", "exact"],
  ["sed -n 1,50p secret.txt | head", "sed", "exact"],
  ["TOKEN=secret /opt/secret/helm lint", "helm", "no-filter"],
  ["$(echo secret) x", "(other)", "no-filter"],
  ["echo 'secret", "(other)", "left-alone"],
])("%s goes by the name %s", (line, name, reason) => {
  const treatment = classify(line, "", "shell", DEFAULT_CONFIG);
  expect([treatment.name, treatment.reason]).toEqual([name, reason]);
});
