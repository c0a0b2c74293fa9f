import { describe, expect, test } from "vitest";
import { quote } from "../../src/system/quote.ts";
import { claudeRuns, NOISY, NOISY_OUTPUT, recorded } from "../support/hooks.ts";
import { has, RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";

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

describe.each(["bash", "zsh"].filter(has))("in %s", (shell) => {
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

  test("it works where the shell reads its commands from a file", () => {
    const box = checkedIn();
    box.write("script", ". ./env.sh\nmake");
    expect(box.run(shell, ["script"]).stdout).toContain("rtk recall");
  });

  test("commands run as typed once rtk is gone", () => {
    const box = checkedIn();
    box.write("env.sh", box.read("env.sh").replaceAll(RTK, "/gone/rtk"));
    expect(run(box, "make")).toMatchObject({ stdout: NOISY_OUTPUT, status: 3 });
  });
});
