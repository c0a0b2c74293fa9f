import { describe, expect, test } from "vitest";
import { quote } from "../../src/system/quote.ts";
import { claudeRuns, NOISY, NOISY_OUTPUT, recorded } from "../support/hooks.ts";
import { SHELLS } from "../support/routes.ts";
import { RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";

function checkedIn() {
  const box = sandbox();
  box.tool("make", `${NOISY}; exit 3`);
  box.write("env.sh", "export THEIRS=1");
  box.hook("claude", recorded(box, "claude.SessionStart"), { env: { CLAUDE_ENV_FILE: box.path("env.sh") } });
  return box;
}

test("SessionStart adds one line, once, and the pre-tool hook then stands back", () => {
  const box = checkedIn();
  box.hook("claude", recorded(box, "claude.SessionStart"), { env: { CLAUDE_ENV_FILE: box.path("env.sh") } });
  expect(box.read("env.sh").trimEnd().split("\n")).toEqual(["export THEIRS=1", expect.stringContaining(RTK)]);
  expect(claudeRuns(box, "make")).toBe("make");
  expect(claudeRuns(box, "make", { session_id: "another" })).toBe("rtk make");
});

test("without an env file the session does not check in", () => {
  const box = sandbox();
  box.hook("claude", recorded(box, "claude.SessionStart"));
  expect(claudeRuns(box, "make")).toBe("rtk make");
});

describe.each(SHELLS)("in %s", (shell) => {
  /** As Claude does it: the user's snapshot, the env file's text, then the command in an eval. */
  const run = (box, command, { snapshot = ":", env } = {}) =>
    box.run(shell, ["-c", `exec 2>&1; ${snapshot}\n${box.read("env.sh")}: && eval ${quote(command)}`], { env });

  test.each(["make", "cd . && A=1 make", "timeout 9 make", "for i in 1; do make; done", "set -eu; make"])(
    "%j is compacted",
    (command) => {
      const { stdout, status } = run(checkedIn(), command);
      expect(stdout).toMatch(/100 times in all\]\n.*rtk recall \w+\n$/);
      expect(status).toBe(3);
    },
  );

  test("so are a script named by its path and the last stage of a pipeline", () => {
    const box = checkedIn();
    box.write("run_tests.sh", `#!/bin/sh\n${NOISY}`, 0o755);
    for (const command of ["./run_tests.sh", "make 2>&1 | tail -50"])
      expect(run(box, command).stdout).toContain("rtk recall");
  });

  test.each([
    "make > out; cat out",
    'echo "$(make)"',
    "{ make; } | sed -n p",
    "make >/dev/null | tail -1 >/dev/null; cat noisy.txt | tail -100",
    "make & wait",
    "RTK_DISABLED=1 make",
    "command make",
  ])("%j stays exact", (command) => {
    const box = checkedIn();
    box.write("noisy.txt", NOISY_OUTPUT);
    expect(run(box, command).stdout).toBe(NOISY_OUTPUT);
  });

  test("a function tells the model's stream from a pipe by itself", () => {
    expect(run(checkedIn(), "make | wc -l; make").stdout).toMatch(/^ *100\n.*\n.*100 times/);
  });

  test("the user's own functions are kept, and lookups still print paths", () => {
    const box = checkedIn();
    expect(run(box, "make", { snapshot: "make() { echo mine; }" }).stdout).toBe("mine\n");
    expect(run(box, "command -v make; make >/dev/null || make | tail -1").stdout).toBe(
      `${box.bin}/make\nthe same line again\n`,
    );
  });

  test("recall resolves when rtk is not on the PATH", () => {
    const box = checkedIn();
    const env = { PATH: `${box.bin}:${SYSTEM_PATH}` };
    const [recall] = /rtk recall \w+/.exec(run(box, "make", { env }).stdout);
    expect(run(box, recall, { env }).stdout).toBe(NOISY_OUTPUT);
  });

  test("it works where the line is not in an eval, but not where rtk cannot see it", () => {
    const box = checkedIn();
    box.write("script", ". ./env.sh\nmake");
    expect(box.run(shell, ["-c", box.read("script")]).stdout).toContain("rtk recall");
    expect(box.run(shell, ["script"]).stdout).toBe(NOISY_OUTPUT);
  });

  test("a second install's line changes nothing", () => {
    const box = checkedIn();
    expect(run(box, "make", { snapshot: box.read("env.sh") }).stdout).toMatch(
      /^.*\n.*100 times.*\n.*rtk recall \w+\n$/,
    );
  });

  test.each([
    ["a script that is not covered", "bash test.sh; bash show.sh"],
    ["the line's function", "show() { cat noisy.txt | head -100; }; ./test.sh | head -5; show"],
    ["the user's function", "./test.sh | head -5; show", "show() { cat noisy.txt | head -100; }"],
    [
      "the user's alias",
      "./test.sh | head -5; show",
      "shopt -s expand_aliases 2>&-; alias show='cat noisy.txt | head -100'",
    ],
    ["a tool's own script", "./test.sh | head -5; . ./bin/activate"],
  ])("a name's function leaves alone a file that is read by %s", (_, command, snapshot) => {
    const box = checkedIn();
    box.write("noisy.txt", NOISY_OUTPUT);
    box.write("test.sh", "#!/bin/sh", 0o755);
    for (const name of ["show.sh", "bin/activate"]) box.write(name, "cat noisy.txt | head -100");
    expect(run(box, command, { snapshot }).stdout).toBe(NOISY_OUTPUT);
  });

  test("a line that was sent to the background is left alone, until it runs in the foreground", () => {
    const box = checkedIn();
    claudeRuns(box, "make", { tool_input: { command: "make", run_in_background: true } });
    expect(run(box, "make").stdout).toBe(NOISY_OUTPUT);
    claudeRuns(box, "make");
    expect(run(box, "make").stdout).toContain("rtk recall");
  });

  test("the agent's stand-in for grep runs as it is, and only the model's copy is compacted", () => {
    const box = checkedIn();
    const minified = `${"var a=1;".repeat(1500)}fetchUser(id);\n`;
    box.write("app.js", minified);
    const snapshot = 'function grep { echo "own $1" >&2; ARGV0=ugrep command grep "$@"; }';
    const output = (command) => run(box, command, { snapshot }).stdout;
    expect(output("grep -rn fetchUser app.js; echo $?")).toMatch(
      /^own -rn\n.{0,600}fetchUser\(id\);\n.*rtk recall \w+\n0\n$/,
    );
    expect(output("grep -rn absent . 2>/dev/null; echo $?; grep -n a gone 2>/dev/null; echo $?")).toBe("1\n2\n");
    expect(output("grep -n absent app.js; grep -h fetch app.js >copy; grep fetch <copy")).toBe(
      `own -n\nown -h\nown fetch\n${minified}`,
    );
    expect(output("set -e; grep -n absent app.js || echo on; grep -n absent app.js; echo no")).toBe(
      "own -n\non\nown -n\n",
    );
  });

  test.each([
    ["is damaged", "\x7fELF\0\0"],
    ["crashes", "#!/bin/sh\nkill -KILL $$"],
  ])("commands run as typed if rtk %s, also under set -e", (_, content) => {
    const box = checkedIn();
    box.write("broken", content, 0o755);
    box.write("env.sh", box.read("env.sh").replaceAll(RTK, box.path("broken")));
    expect(run(box, "make", { snapshot: "set -e" })).toMatchObject({ stdout: NOISY_OUTPUT, status: 3 });
  });

  test("commands run as typed once rtk is gone", () => {
    const box = checkedIn();
    box.write("env.sh", box.read("env.sh").replaceAll(RTK, "/gone/rtk"));
    expect(run(box, "make")).toMatchObject({ stdout: NOISY_OUTPUT, status: 3 });
  });
});
