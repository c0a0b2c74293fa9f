import { expect, test } from "vitest";
import { NOISY, NOISY_OUTPUT } from "../support/hooks.ts";
import { driveClaude } from "./support/claude.ts";
import { FAILURE, failingProject, recallFirst } from "./support/project.ts";
import { outcomeOf } from "./support/scripted-model.ts";

const permissions = {
  allow: ["Bash(npm test:*)"],
  ask: ["Bash(git log:*)"],
  deny: ["Bash(git push:*)", "Read(./private.txt)"],
};
const COMMANDS = [
  "npm test",
  "git log -1",
  "git push",
  "git status",
  "ls -l",
  "cat private.txt",
  "git status && git push",
  "git tag v1",
];

function project({ install }) {
  const box = failingProject();
  box.write("~/.claude/settings.json", JSON.stringify({ permissions }));
  if (install) expect(box.rtk(["init", "--claude"]).status).toBe(0);
  return box;
}

test.each(["/bin/bash", "/bin/zsh"])(
  "a failing npm test is halved with its failure intact, and recall needs no prompt (%s)",
  async (SHELL) => {
    const box = project({ install: true });
    const raw = box.bash("npm test").stdout;
    const steps = ["npm test", recallFirst, "npm test 2>&1 | tail -150", "npm test | wc -l"];
    const { calls, requests } = await driveClaude(box, steps, { env: { SHELL } });
    const [run, recall, tail, count] = calls;

    expect(run.result.length).toBeLessThan(raw.length / 2);
    for (const fact of [...FAILURE, "Exit code 1"]) expect(run.result).toContain(fact);
    expect([run, recall].map(outcomeOf)).toEqual(["ran", "ran"]);
    expect(recall.result).toContain("sums 17 items");
    expect(tail.result).toMatch(/6664[\s\S]*rtk recall/);
    expect(Number(count.result)).toBe(raw.split("\n").length - 1);
    expect(JSON.stringify(requests)).toContain("Shell output is compacted for you");
  },
);

test("a big failure reaches the model with its totals and its recall line, and Claude cuts nothing", async () => {
  const box = project({ install: true });
  const failure = (n) => `test("case ${n}", () => assert.equal(${n}, -1));\n`;
  const header = 'import assert from "node:assert";\nimport test from "node:test";\n';
  box.write("big.mjs", header + Array.from({ length: 200 }, (_, n) => failure(n)).join(""));
  box.write("package.json", JSON.stringify({ scripts: { test: "node --test big.mjs" } }));
  const [{ result }] = (await driveClaude(box, ["npm test"])).calls;
  expect(result).toMatch(/fail 200[\s\S]*rtk recall/);
  expect(result).not.toContain("truncated");
});

test.each(["default", "dontAsk"])("permissions decide as without rtk in %s mode", async (mode) => {
  const outcomes = async (install) =>
    (await driveClaude(project({ install }), COMMANDS, { mode })).calls.map(outcomeOf);
  const baseline = await outcomes(false);
  expect(baseline.slice(0, 4)).toEqual(["ran", mode === "default" ? "asked" : "denied", "denied", "ran"]);
  expect(await outcomes(true)).toEqual(baseline);
});

test("an rtk typed by the model does not get round a deny rule", async () => {
  const { calls } = await driveClaude(project({ install: true }), [
    "rtk git push",
    "rtk proxy git push",
    "rtk run -- git push",
  ]);
  expect(calls.map(outcomeOf)).toEqual(["denied", "denied", "denied"]);
});

test("the pre-tool entry alone rewrites", async () => {
  const box = failingProject();
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "rtk hook claude" }] }] };
  box.write("~/.claude/settings.json", JSON.stringify({ hooks }));
  const { calls } = await driveClaude(box, ["npm test"]);
  expect(calls[0].result).toMatch(/6664[\s\S]*rtk recall/);
});

test("recall works inside Claude's sandbox, where the home folder is read-only", async () => {
  const box = failingProject();
  box.write("~/.claude/settings.json", JSON.stringify({ sandbox: { enabled: true, allowUnsandboxedCommands: false } }));
  box.rtk(["init", "--claude"]);
  const { calls } = await driveClaude(box, ["npm test", recallFirst, "touch ~/probe"]);
  expect(calls[1].result).toContain("sums 17 items");
  expect(calls[2].result).toContain("Read-only");
});

test.each(["/bin/bash", "/bin/zsh"])(
  "Claude's own grep and find are compacted and behave as before, and a background run is left alone (%s)",
  async (SHELL) => {
    const SAME = [
      "grep -rn absent src",
      "grep -n a gone.txt",
      "grep -rn lamp src | wc -l",
      "grep -rl secret .",
      "find gone",
    ];
    const session = async (install) => {
      const box = project({ install });
      box.write(".gitignore", "ignored.txt\n");
      for (const name of ["ignored.txt", "seen.txt"]) box.write(name, "secret\n");
      box.write("src/app.min.js", `${"var a=1;".repeat(1500)}fetchUser(id);${"var b=2;".repeat(1500)}\n`);
      for (let index = 0; index < 40; index++) box.write(`src/parts/of/the/app/file${index}.js`, "lamp\n");
      const background = { command: "ls -l src/parts/of/the/app", run_in_background: true };
      const steps = [background, "grep -rn fetchUser src", "find src -name '*.js'", ...SAME];
      const { calls } = await driveClaude(box, steps, { env: { SHELL } });
      const log = () => box.read(/\/\S+\.output/.exec(calls[0].result)[0]);
      await expect.poll(log, { timeout: 30_000 }).toContain("file9.js");
      const [grep, find, ...same] = calls.slice(1).map(({ result }) => result);
      return { log: log(), grep, find, same, outcomes: calls.map(outcomeOf) };
    };
    const [bare, hooked] = [await session(false), await session(true)];
    expect(hooked).toMatchObject({ same: bare.same, outcomes: bare.outcomes });
    expect(hooked.log.match(/^-rw.* file\d+\.js$/gm)).toHaveLength(40);
    expect(hooked.grep).toMatch(/^src\/app.min.js:1:.{0,500}fetchUser\(id\).{0,200}\n.*rtk recall \w+$/);
    expect(hooked.find).toContain("file39.js");
    expect(hooked.find.length).toBeLessThan(bare.find.length / 2);
  },
);

test("a run that outlasts Claude's timeout shows how far it got, and a background log is whole in any form", async () => {
  const box = project({ install: true });
  const waits = "for i in $(seq 1200); do [ -e done ] && break; sleep 0.1; done";
  box.tool("mocha", `printf "\\n  db\\n%s\\n" "$(seq -f "    ✔ reads the row number %g" 40)"; ${waits}`);
  box.tool("make", NOISY);
  const forms = ["make | tail -100", "make 'a b' \"c\" && ! false", "cd .\nmake <<E\nit's\nE", "  make # all!\n"];
  const logOf = ({ result }) => /\/\S+\.output/.exec(result)[0];
  const steps = [
    ...forms.map((command) => ({ command, run_in_background: true })),
    { command: "mocha", timeout: 1000 },
    (calls) =>
      `for log in ${calls.map(logOf).join(" ")}; do until grep -Eq 'again|40$' $log; do sleep 0.1; done; done; cat $log; touch done`,
  ];
  const { calls } = await driveClaude(box, steps);
  expect(calls.at(-1).result).toMatch(/^\[latest line left out, see rtk recall .* row number 40$/m);
  for (const [index, form] of forms.entries()) expect(box.read(logOf(calls[index])), form).toContain(NOISY_OUTPUT);
});
