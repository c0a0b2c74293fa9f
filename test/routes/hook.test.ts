import { expect, test } from "vitest";
import { claudeRuns, NOISY, NOISY_OUTPUT, recorded } from "../support/hooks.ts";
import { LONG_LINES, longLine } from "../support/long-lines.ts";
import { runOnRoute, sessionText } from "../support/routes.ts";
import { has, sandbox } from "../support/sandbox.ts";

// The commands are only sent to the hook. None is run.

const CONFIG = "~/.config/rtk/config.toml";

test.each([
  ["claude", "claude.PreToolUse"],
  ["gemini", "gemini.BeforeTool"],
])("%s's user is told of a broken config once in each session, until it is mended", (agent, payload) => {
  const box = sandbox();
  const answer = (session_id, command = "git status") =>
    box.hook(agent, recorded(box, payload, { session_id, tool_input: { command } }));
  const notice = { systemMessage: expect.stringMatching(/config\.toml:2: .*max_age_days/) };
  box.write(CONFIG, '[outputs]\nmax_age_days = "14"\n');
  expect([answer("one"), answer("one"), answer("two"), answer("one")]).toEqual([notice, undefined, notice, undefined]);
  // A denial takes the place of the notice, which then comes with the next command.
  expect(JSON.stringify(answer("three", "mkfs /dev/sdz9"))).toContain("deny");
  expect(answer("three")).toEqual(notice);
  box.write(CONFIG, "[outputs]\nmax_age_days = 14\n");
  expect(JSON.stringify(answer("four"))).toContain("rtk git status");
});

test.each([
  ["claude", "claude.PreToolUse"],
  ["gemini", "gemini.BeforeTool"],
])(
  "a payload of %s that nests too deep to echo gets a silent pass, and hides nothing from the guard",
  (agent, name) => {
    const box = sandbox();
    const send = (command) => {
      const payload = JSON.stringify(recorded(box, name, { tool_input: { command, more: "DEEP" } }));
      return box.rtk(["hook", agent], { input: payload.replace('"DEEP"', "[".repeat(50_000) + "]".repeat(50_000)) });
    };
    expect(send("git status")).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(send("mkfs /dev/sdz9").stdout).toContain("deny");
  },
);

test("a session that began with a broken config has the shell route once that is mended", () => {
  const box = sandbox();
  box.tool("make", NOISY);
  box.write(CONFIG, "[outputs");
  expect(sessionText(box)).toContain("shell-functions");
  expect(runOnRoute(box, "bash", "shell", "make").output).toBe(NOISY_OUTPUT);
  box.write(CONFIG, "[outputs]");
  expect(claudeRuns(box, "make")).toBe("make");
  expect(runOnRoute(box, "bash", "shell", "make").output).toContain("rtk recall");
});

test.runIf(has("perl"))("a payload may arrive late and in pieces, also through a pipe that does not block", () => {
  const box = sandbox();
  const payload = Buffer.from(
    JSON.stringify(recorded(box, "claude.PreToolUse", { tool_input: { command: "make é" } })),
  );
  const middle = payload.indexOf("é") + 1;
  box.write("a", payload.subarray(0, middle));
  box.write("b", payload.subarray(middle));
  const nonBlocking = "perl -e 'use Fcntl; fcntl STDIN, F_SETFL, O_NONBLOCK; exec @ARGV'";
  expect(box.bash(`{ cat a; sleep 0.3; cat b; } | ${nonBlocking} rtk hook claude`).stdout).toContain('"rtk make é"');
});

test("a long answer arrives whole at a slow reader", () => {
  const box = sandbox();
  const command = `make ${"a".repeat(150_000)}`;
  box.write("payload", JSON.stringify(recorded(box, "claude.PreToolUse", { tool_input: { command } })));
  const { stdout } = box.bash("rtk hook claude < payload | { sleep 0.3; cat; }");
  expect(JSON.parse(stdout).hookSpecificOutput.updatedInput.command.length).toBe(command.length + "rtk ".length);
});

test("an endless payload gets a silent pass", () => {
  expect(sandbox().bash("yes 2>/dev/null | rtk hook claude")).toMatchObject({ status: 0, stdout: "" });
});

// `npm run bench -- lines` measures the time that these take.
test.each(["launchers", "rtk before rtk", "xargs before xargs", "shell code in shell code"])(
  "a very long line of %s is left as typed",
  (kind) => {
    const line = longLine(LONG_LINES[kind], 80_000);
    expect(claudeRuns(sandbox(), line) === line).toBe(true);
  },
);
