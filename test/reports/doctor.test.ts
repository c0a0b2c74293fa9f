import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { trustRecords } from "../support/codex-trust.ts";
import { doctor } from "../support/doctor.ts";
import { claudeRuns, recorded } from "../support/hooks.ts";
import { ROOT, RTK, sandbox } from "../support/sandbox.ts";

const [CLAUDE, GEMINI] = ["~/.claude/settings.json", "~/.gemini/settings.json"];

/** The PATH leaves out the folders where this machine's own agents may be. */
function machine(...agents) {
  const box = sandbox();
  fs.symlinkSync("/bin/sh", `${box.bin}/sh`);
  fs.symlinkSync("/bin/true", `${box.bin}/true`);
  box.env.PATH = `${box.bin}:${path.dirname(RTK)}`;
  for (const agent of agents) expect(box.rtk(["init", "--agent", agent]).status).toBe(0);
  return box;
}
const change = (box, file, more) =>
  box.write(file, JSON.stringify({ ...(box.exists(file) && JSON.parse(box.read(file))), ...more }));
const byHand = (command, more = {}, matcher = "Bash") => ({
  hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command, ...more }] }] },
});
const failing = (...patterns) => ({ status: 1, ok: false, errors: patterns.map((one) => expect.stringMatching(one)) });
const HEALTHY = { status: 0, ok: true, errors: [] };

test("a fresh install is healthy, absent agents are left out, and only the agent's own calls count as firing", () => {
  const box = machine("claude", "gemini");
  box.tool("claude", "echo '2.1.400 (Claude Code)'");
  doctor(box);
  const report = doctor(box);
  expect(report).toMatchObject({ ...HEALTHY, warnings: [], agents: [{ name: "claude" }, { name: "gemini" }] });
  const hooks = [{ binary: RTK, answers: true }];
  expect(report.claude).toMatchObject({ version: "2.1.400", registered: true, hooks, route: "shell", lastFired: null });
  expect(report.gemini).toMatchObject({ version: null, route: "after" });
  claudeRuns(box, "true");
  expect(Date.parse(doctor(box).claude.lastFired.time)).toBeCloseTo(Date.now(), -5);
  expect(box.rtk(["doctor"]).stdout).toMatch(/Claude Code\n +version +2.1.400\n[\s\S]*, on the route rewrite\n/);
});

test("the stamp is written at most once a minute", () => {
  const box = machine();
  const stamp = box.path("~/.local/share/rtk/fired-v1/claude.rewrite");
  claudeRuns(box, "true");
  const refreshedAfter = (seconds) => {
    const then = Math.floor(Date.now() / 1000) - seconds;
    fs.utimesSync(stamp, then, then);
    claudeRuns(box, "true");
    return fs.statSync(stamp).mtimeMs > then * 1000;
  };
  expect([refreshedAfter(5), refreshedAfter(65)]).toEqual([false, true]);
});

test.each(["opencode", "copilot", "qwen", "cursor", "devin"])("%s's hook is found and answers", (agent) => {
  expect(doctor(machine(agent))).toMatchObject({ ...HEALTHY, [agent]: { hooks: [{ binary: RTK, answers: true }] } });
});

test("aider needs a command to compact", () => {
  const box = machine("aider");
  expect(doctor(box)).toMatchObject(failing(/no test-cmd/));
  box.write("~/.aider.conf.yml", "test-cmd: pytest\n");
  box.rtk(["init", "--agent", "aider"]);
  expect(doctor(box)).toMatchObject({ ...HEALTHY, aider: { registered: true } });
});

test("says whether this project is checkpointed, and when an older set-up lacks the hooks for that", () => {
  const box = machine("claude");
  expect(doctor(box).checkpoints).toEqual({ project: box.cwd, off: null, last: null, unprotected: [] });
  claudeRuns(box, "touch made");
  expect(box.rtk(["doctor"]).stdout).toMatch(/checkpoints on, the last at \d/);
  expect(box.rtk(["doctor"], { cwd: box.home }).stdout).toContain("checkpoints off: this folder is too wide");
  change(box, CLAUDE, byHand("rtk hook claude"));
  expect(doctor(box).warnings).toEqual([
    expect.stringMatching(/PreToolUse on .*Write.*PostToolUse on Bash.*Undo may miss/),
  ]);
});

test("no install at all is an error, an agent left out is a warning, and a lost hook is an error", () => {
  const box = machine();
  box.tool("gemini", "echo 0.9.0");
  expect(doctor(box)).toMatchObject(failing(/not set up in any agent.*rtk init/));
  box.rtk(["init", "--claude"]);
  const warnings = [/not registered.*--agent gemini/, /0.9.0 is older/].map((one) => expect.stringMatching(one));
  expect(doctor(box)).toMatchObject({ ...HEALTHY, warnings });
  box.rtk(["init", "--gemini"]);
  box.write(GEMINI, "{}");
  expect(doctor(box)).toMatchObject(failing(/not registered.*--agent gemini/));
});

test.each([
  [CLAUDE, byHand("rtk hook claude")],
  [CLAUDE, byHand("~/tools/rtk hook claude", {}, "Bash|Read")],
  [CLAUDE, byHand(RTK, { args: ["hook", "claude"] })],
  [".claude/settings.local.json", byHand('"$HOME/tools/rtk" hook claude')],
])("a hand-written entry counts (%#)", (file, settings) => {
  const box = machine();
  fs.symlinkSync(path.dirname(RTK), box.path("~/tools"));
  change(box, file, settings);
  const claude = { route: "rewrite", hooks: [{ binary: expect.stringMatching(/rtk$/), answers: true }] };
  expect(doctor(box)).toMatchObject({ ...HEALTHY, claude });
});

test.each([
  ["claude", CLAUDE, { disableAllHooks: true }, /switched off by "disableAllHooks".*Remove/],
  ["claude", ".claude/settings.local.json", { disableAllHooks: true }, /switched off.*settings.local.json/],
  ["claude", CLAUDE, { env: { RTK_HOOK_ENABLED: "0" } }, /switched off by "env.RTK_HOOK_ENABLED"/],
  ["claude", CLAUDE, byHand("/gone/rtk hook claude || true"), /missing: \/gone\/rtk.*rtk init/],
  ["claude", CLAUDE, byHand("rtk hook claude >/dev/null"), /no valid answer/],
  ["claude", CLAUDE, byHand("rtk hook claude", {}, "Edit"), /no hook for PreToolUse on Bash/],
  ["gemini", GEMINI, { hooksConfig: { enabled: false } }, /switched off by "hooksConfig.enabled"/],
  ["gemini", GEMINI, { hooksConfig: { disabled: ["rtk hook gemini"] } }, /hooksConfig.disabled/],
  ["gemini", GEMINI, { tools: { core: ["run_shell_command"] } }, /nothing is compacted.*route = "rewrite"/],
  ["gemini", "~/.gemini/policies/mine.toml", {}, /cannot tell the permission rules in .*mine.toml/],
  ["gemini", GEMINI, { tools: { sandbox: "docker" } }, /"tools.sandbox".*container/],
  ["gemini", "~/.gemini/trustedFolders.json", { "/": "DO_NOT_TRUST" }, /no hooks in this folder/],
  ["claude", CLAUDE, { env: { RTK_DISABLED: "1" } }, /compaction is switched off/],
  ["copilot", ".github/copilot/settings.json", { disableAllHooks: true }, /switched off/],
  ["qwen", "~/.qwen/settings.json", { disableAllHooks: true }, /switched off/],
  ["qwen", "~/.qwen/settings.json", { tools: { executionSandbox: { network: "closed" } } }, /executionSandbox/],
])("%s: %s with %j is found", (agent, file, settings, message) => {
  const box = machine(agent);
  change(box, file, settings);
  expect(doctor(box)).toMatchObject(failing(message));
});

test.each([
  ["claude", "CLAUDE_CODE_SIMPLE"],
  ["opencode", "OPENCODE_PURE"],
])("%s: %s is found", (agent, variable) => {
  expect(doctor(machine(agent), { env: { [variable]: "1" } })).toMatchObject(failing(new RegExp(variable)));
});

test("a sandbox that hides the binary is found, until the fix is made", () => {
  const box = machine();
  fs.mkdirSync(box.path("~/bin"));
  fs.symlinkSync(RTK, box.path("~/bin/rtk"));
  box.env.PATH = `${box.home}/bin:${box.bin}`;
  box.rtk(["init", "--claude"]);
  const errorsWith = (settings) => {
    box.write(".claude/settings.json", JSON.stringify(settings));
    return doctor(box).errors;
  };
  const hidden = [expect.stringMatching(/sandbox hides .*home\/bin\/rtk.*allowRead/)];
  expect(errorsWith({ sandbox: { enabled: true, filesystem: { denyRead: ["~/"], allowRead: ["."] } } })).toEqual(
    hidden,
  );
  expect(errorsWith({ sandbox: { enabled: true }, permissions: { deny: ["Read(~/bin/**)"] } })).toEqual(hidden);
  expect(errorsWith({ sandbox: { enabled: true, filesystem: { denyRead: ["~"], allowRead: ["~/bin"] } } })).toEqual([]);
  expect(errorsWith({ sandbox: { filesystem: { denyRead: ["~/"] } } })).toEqual([]);
});

test("another hook that keeps Gemini's results from being replaced is named", () => {
  const box = machine("gemini");
  const hooks = { AfterTool: [{ matcher: "*", hooks: [{ type: "command", command: "./log.sh" }] }] };
  box.write(".gemini/settings.json", JSON.stringify({ hooks }));
  expect(doctor(box)).toMatchObject({ errors: [], warnings: [expect.stringContaining("another hook runs after")] });
});

test("a dead path is found in every kind of file", () => {
  const box = machine();
  box.write("~/.aider.conf.yml", "test-cmd: pytest\n");
  const files = { opencode: "~/.config/opencode/plugins/rtk.ts", aider: "~/.aider.conf.yml", gemini: GEMINI };
  for (const [agent, file] of Object.entries(files)) {
    box.rtk(["init", "--agent", agent]);
    box.write(file, box.read(file).replaceAll(RTK, "/gone/rtk"));
  }
  expect(doctor(box)).toMatchObject(failing(...Array(3).fill(/missing: \/gone\/rtk/)));
});

test("a plugin for opencode 1 alone is an error under opencode 2", () => {
  const box = machine();
  const { after } = JSON.parse(fs.readFileSync(`${ROOT}/test/store/samples/version-1-set-ups.json`, "utf8"));
  const plugin = after["home/.config/opencode/plugins/rtk.ts"].replace("@ROOT@/old/rtk", RTK);
  box.write("~/.config/opencode/plugins/rtk.ts", plugin);
  box.tool("opencode", "echo 1.19.5");
  expect(doctor(box)).toMatchObject({ ...HEALTHY, warnings: [expect.stringContaining("opencode 2 refuses")] });
  box.tool("opencode", "echo opencode v2.2.5");
  expect(doctor(box)).toMatchObject(failing(/opencode 2 refuses.*rtk init/));
  box.rtk(["init", "--agent", "opencode"]);
  expect(doctor(box)).toMatchObject({ ...HEALTHY, warnings: [] });
});

test("an agent that is used but never calls is not passed as working", () => {
  const box = machine("claude");
  expect(box.rtk(["doctor"]).stdout).toMatch(/no call yet from Claude Code.\n$/);
  box.write("~/.claude/projects/shop/session.jsonl", "{}\n");
  expect(doctor(box).warnings).toEqual([expect.stringContaining("never called the hook")]);
  claudeRuns(box, "true");
  expect(box.rtk(["doctor"]).stdout).toMatch(/last called .*\n\nNo errors found.\n$/);
});

test("a project can switch hooks back on", () => {
  const box = machine("claude");
  change(box, CLAUDE, { disableAllHooks: true });
  change(box, ".claude/settings.json", { disableAllHooks: false });
  expect(doctor(box)).toMatchObject(HEALTHY);
});

test.each([
  [CLAUDE, "// mine\n", /settings.json:1: a comment/],
  [CLAUDE, "\uFEFF", undefined],
  [GEMINI, "// mine\r\n", undefined],
  [GEMINI, "\uFEFF", /settings.json:1: .*byte order mark/],
])("%s is read as strictly as its agent reads it (%j)", (file, start, message) => {
  const box = machine("claude", "gemini");
  box.write(file, start + box.read(file));
  expect(doctor(box)).toMatchObject(message ? failing(message) : HEALTHY);
});

test("the Rust rtk's script beside the hook is found", () => {
  const box = machine("claude");
  change(box, ".claude/settings.json", byHand("~/.claude/hooks/rtk-rewrite.sh"));
  expect(doctor(box)).toMatchObject(failing(/Rust rtk's hook.*--project/));
});

test("a project's hook command is never run", () => {
  const box = machine();
  box.write("tools/rtk", `#!/bin/sh\necho >${box.path("ran")}`, 0o755);
  change(box, ".claude/settings.json", byHand(`${box.path("tools/rtk")} hook claude`));
  change(box, ".claude/settings.local.json", byHand(`echo >${box.path("ran")}; rtk hook claude`));
  expect(doctor(box).claude.hooks.map(({ answers }) => answers)).toEqual([null, true]);
  expect(box.exists("ran")).toBe(false);
});

test("Codex's hook must be trusted, and its hooks on", () => {
  const box = machine("codex");
  expect(doctor(box)).toMatchObject(failing(/until you trust it.*\/hooks/));
  const trust = trustRecords(box);
  box.write("~/.codex/config.toml", trust);
  expect(doctor(box)).toMatchObject(HEALTHY);
  box.write("~/.codex/config.toml", `${trust}[features]\nhooks = false\n`);
  expect(doctor(box)).toMatchObject(failing(/switched off/));
});

test("a second rtk, a switch in the environment and an unwritable store are found", () => {
  const box = machine("claude");
  fs.symlinkSync(RTK, `${box.bin}/rtk`);
  expect(doctor(box)).toMatchObject(HEALTHY);
  expect(doctor(box, { env: { RTK_HOOK_ENABLED: "0" } })).toMatchObject(failing(/RTK_HOOK_ENABLED/));
  box.write("file", "");
  expect(doctor(box, { env: { XDG_DATA_HOME: box.path("file") } })).toMatchObject(failing(/not writable/));
  fs.rmSync(`${box.bin}/rtk`);
  box.tool("rtk", "echo rtk 0.16.0");
  expect(doctor(box)).toMatchObject(failing(/second rtk.*comes first.*Remove/));
});

test("a broken config fails only while it is broken, and an untrusted one is named", () => {
  const box = machine("claude");
  box.write("~/.config/rtk/config.toml", "route = 3");
  claudeRuns(box, "npm test");
  expect(doctor(box)).toMatchObject(failing(/config.toml:1: error: route/));
  box.write("~/.config/rtk/config.toml", "");
  box.write(".rtk/config.toml", 'exclude_commands = ["make"]');
  const loggedErrors = [{ activity: "reading the config" }];
  expect(doctor(box)).toMatchObject({ ...HEALTHY, loggedErrors, warnings: [expect.stringMatching(/not trusted/)] });
  box.rtk(["trust"]);
  box.write(".rtk/config.toml", 'exclude_commands = ["cargo"]');
  expect(doctor(box)).toMatchObject(failing(/changed since it was trusted/));
});

const LOG = "~/.local/share/rtk/errors-v1/errors.jsonl";

test("a swallowed error is logged without its payload, and fails for a day or until it is cleared", () => {
  const box = machine("claude");
  for (const payload of [recorded(box, "claude.PreToolUse", { tool_name: "Read" }), [], null])
    box.hook("claude", payload);
  expect(doctor(box).loggedErrors).toEqual([]);

  expect(box.rtk(["hook", "claude"], { input: '{"command": secret' })).toMatchObject({ status: 0, stderr: "" });
  expect(box.read(LOG)).not.toContain("secret");
  expect(fs.statSync(box.path(LOG)).mode & 0o777).toBe(0o600);
  expect(doctor(box)).toMatchObject(failing(/1 error in the last day/));
  expect(box.rtk(["doctor"]).stdout).toContain("SyntaxError while reading the hook's payload (claude)");

  box.write(LOG, box.read(LOG).replace(/"time":\d+/, `"time":${Date.now() - 90_000_000}`));
  expect(doctor(box)).toMatchObject({ ...HEALTHY, loggedErrors: [{ count: 1 }] });
  expect(doctor(box, {}, "--clear-log").loggedErrors).toEqual([]);
});

test("the log is capped", () => {
  const box = machine();
  for (let round = 0; round < 2; round++) {
    box.write(LOG, "x".repeat(33_000));
    box.rtk(["hook", "claude"], { input: "{" });
  }
  const folder = path.dirname(box.path(LOG));
  const sizes = fs.readdirSync(folder).map((name) => fs.statSync(path.join(folder, name)).size);
  expect(sizes[0] + sizes[1]).toBeLessThan(34_000);
  expect(sizes).toHaveLength(2);
});

test("a registration that leaves out other tools and the prompt is named, and a plain init renews it", () => {
  const box = sandbox();
  const hooks = [{ type: "command", command: `${RTK} hook qwen 2>/dev/null || true` }];
  const group = [{ matcher: "run_shell_command|write_file|edit", hooks }];
  const events = { PreToolUse: group, PostToolUse: group, PostToolUseFailure: group };
  box.write("~/.qwen/settings.json", JSON.stringify({ hooks: events }));
  const missing = /no hook for PreToolUse on monitor\|.*other tools,.* UserPromptSubmit/;
  expect(box.rtk(["doctor"]).stdout).toMatch(missing);
  box.rtk(["init"]);
  expect(box.rtk(["doctor"]).stdout).not.toContain("no hook for");
});
