import fs from "node:fs";
import { expect, test } from "vitest";
import { claudeRuns, NOISY, recorded } from "../../support/hooks.ts";
import { sandbox } from "../../support/sandbox.ts";

const FAILING = "~/.local/share/rtk/memory-failing-v1";

/** `make` fails until there is a file named `fixed`. */
function project(features = ["memory"]) {
  const box = sandbox();
  box.bash("git init -q .");
  box.tool("make", `${NOISY}; echo "error: no $1"; [ -e fixed ]`);
  box.rtk(["init", ...features.flatMap((name) => ["--with", name])]);
  return box;
}
const tell = (box, agent, changes, options) =>
  box.hook(agent, recorded(box, `${agent}.SessionStart`, changes), options)?.hookSpecificOutput.additionalContext;
const resumed = (box, agent = "claude") => tell(box, agent, { source: "resume" });
const recalled = (box, text) => box.rtk(["recall", /rtk recall (\w+)/.exec(text)[1]]).stdout;

function geminiRan(box, command, exit, output = "error: no luck") {
  const llmContent = `Output: ${output}${exit ? `\nExit Code: ${exit}` : ""}\nProcess Group PGID: 1`;
  box.hook("gemini", recorded(box, "gemini.AfterTool", { tool_input: { command }, tool_response: { llmContent } }));
}

const ROUTES = {
  rewrite: (box, line) => box.bash(claudeRuns(box, line)),
  shell(box, line) {
    tell(box, "claude", {}, { env: { CLAUDE_ENV_FILE: box.path("~/env.sh") } });
    box.bash(`${box.read("~/env.sh")}\n${line}`);
  },
  after(box, line) {
    const { status, stdout } = box.bash(line);
    geminiRan(box, line, status, stdout);
  },
};

test.each(Object.keys(ROUTES))("on the %s route a failure is put back with its output, until it passes", (route) => {
  const box = project();
  ROUTES[route](box, "make cart");
  expect(resumed(box)).toMatch(/Failed when last run:\n- `make cart`: exit 1, rtk recall \w+$/);
  expect(recalled(box, resumed(box))).toContain("error: no cart");
  expect(tell(box, "claude", { source: "startup" })).toBeUndefined();
  box.write("fixed", "");
  ROUTES[route](box, "timeout 20 make cart");
  expect(resumed(box)).toBeUndefined();
});

test.each(["rewrite", "after"])("on the %s route an output that was shown whole can be recalled too", (route) => {
  const box = project();
  box.tool("make", "echo short; exit 2");
  ROUTES[route](box, "make");
  expect(recalled(box, resumed(box))).toBe("short\n");
});

test("searches, missing programs and lines that hide the status are no failures, and clear none", () => {
  const box = project();
  box.bash("rtk grep nothing .git/HEAD; rtk ls nowhere; rtk git diff nowhere");
  geminiRan(box, "pytest", 127);
  geminiRan(box, "make; false", 1);
  expect(resumed(box)).toBeUndefined();
  geminiRan(box, "make 2>&1", 2);
  for (const line of ["make | tail", "make || true", "make; ls", "! make", "make &", "cd sub && make", "true || make"])
    geminiRan(box, line, 0);
  expect(resumed(box)).toContain("`make 2>&1`: exit 2");
});

test("a chain is cleared once each of its checks has passed", () => {
  const box = project();
  geminiRan(box, "cd web && make lint && make test", 1);
  geminiRan(box, "cd web; make lint", 0);
  expect(resumed(box)).toContain("make lint && make test");
  geminiRan(box, "cd web && make test", 0);
  expect(resumed(box)).toBeUndefined();
});

test("snapshots are put back, and nothing of another project", () => {
  const box = project();
  box.write("notes/a.txt", "a");
  box.write("~/other/b.txt", "b");
  box.bash("rtk save -- rm -r notes && rm -r notes; cd ~/other; rtk make other; rtk save -- rm b.txt");
  box.write("~/.local/share/rtk/snapshots-v1/1-aaaaaa-1/about.json", "damaged");
  const [, id] = /^rtk checkpoint.*\nBacked up before:\n- `rm -r notes`: rtk undo (\w+)$/.exec(resumed(box));
  box.rtk(["undo", id]);
  expect(box.read("notes/a.txt")).toBe("a");
});

test("a job is put back for as long as it runs", () => {
  const box = project(["memory", "inbox"]);
  box.rtk(["bg", "--", "sleep", "50"]);
  tell(box, "claude", { hook_event_name: "PreCompact", trigger: "auto" });
  const whileRunning = resumed(box);
  expect(box.rtk(["bg", "--stop", "1"]).status).toBe(0);
  expect(whileRunning).toContain("Running in the background:\n- `sleep 50`: job 1");
  expect(resumed(box)).not.toContain("sleep 50");
});

test("a job that passes clears its command's failure", async () => {
  const box = project(["memory", "inbox"]);
  box.rtk(["make"]);
  box.write("fixed", "");
  expect(resumed(box)).toContain("`make`: exit 1");
  box.rtk(["bg", "--", "make"]);
  await expect.poll(() => box.rtk(["bg", "--list"]).stdout, { timeout: 20_000 }).toContain("exit status 0");
  expect(resumed(box)).not.toContain("Failed");
});

test("a checkpoint keeps for its conversation what has since grown old", () => {
  const box = project();
  box.rtk(["make", "old"]);
  tell(box, "claude", { hook_event_name: "PreCompact", trigger: "auto" });
  const path = `${FAILING}/${fs.readdirSync(box.path(FAILING))[0]}`;
  box.write(path, JSON.stringify({ ...JSON.parse(box.read(path)), time: Date.now() - 3 * 86_400_000 }));
  box.write(`${FAILING}/damaged.json`, "{");
  expect(tell(box, "claude", { source: "compact" })).toContain("make old");
  expect(tell(box, "claude", { source: "resume", session_id: "another" })).toBeUndefined();
  expect(box.rtk(["learn", "--show"]).stdout).toContain("`make old`: exit 1, rtk recall");
});

test("Gemini gets it once, with the prompt that follows /compress", () => {
  const box = project();
  box.rtk(["make"]);
  const nextPrompt = () => tell(box, "gemini", { hook_event_name: "BeforeAgent" });
  tell(box, "gemini", { hook_event_name: "PreCompress", trigger: "auto" });
  expect(nextPrompt()).toBeUndefined();
  tell(box, "gemini", { hook_event_name: "PreCompress", trigger: "manual" });
  expect([nextPrompt(), nextPrompt()]).toEqual([expect.stringContaining("`make`: exit 1"), undefined]);
});

test("commands are recorded only while it is on, for the owner alone, and go with an uninstall", () => {
  const box = project(["self"]);
  const stored = () => box.bash("grep -rls -- --level=abc ~/.local/share/rtk/memory-* | xargs -r stat -c %a").stdout;
  box.tool("make", "exit 1");
  box.rtk(["make", "--level=abc"]);
  expect(stored()).toBe("");
  box.rtk(["init", "--with", "memory"]);
  claudeRuns(box, "make --level=abc");
  expect(stored()).toBe("");
  expect(box.rtk(["make", "--level=abc"]).status).toBe(1);
  expect(stored()).toBe("600\n");
  box.rtk(["init", "--uninstall"]);
  expect(stored()).toBe("");
  expect(box.exists("~/.gemini/settings.json")).toBe(false);
});
