import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { startInTerminal } from "../../agents/support/terminal.ts";
import { recorded } from "../../support/hooks.ts";
import { has, sandbox } from "../../support/sandbox.ts";

const CONFIG = "~/.config/rtk/config.toml";
const NOTICE = expect.stringMatching(/^\[rtk self\]/);

function installed() {
  const box = sandbox();
  box.rtk(["init", "--claude", "--with", "self"]);
  return box;
}

/** A stand-in agent in tmux. Once it ends, the pane's next program copies what is typed into `after`. */
async function inTmux(box) {
  fs.copyFileSync(`${import.meta.dirname}/stand-in.mjs`, box.path("agent.mjs"));
  box.write("lines", "");
  const ui = startInTerminal(box, ["sh", "-c", "node agent.mjs; clear; printf '─\\n❯ \\n─\\033[A'; cat > after"], {
    CLAUDECODE: "1",
  });
  await ui.until(() => ui.screen().includes("❯"));
  const requests = "~/.local/share/rtk/self-v1";
  return {
    ...ui,
    lines: () => box.read("lines").split("\n").slice(0, -1),
    workers: () =>
      fs
        .readdirSync(box.path(requests))
        .map((name) => Number.parseInt(JSON.parse(box.read(`${requests}/${name}`)).worker, 10)),
    /** Has the agent run `rtk self`, with `draft` typed into its prompt straight afterwards. */
    async self(text, draft = "") {
      box.write("text", text);
      fs.rmSync(box.path("said"), { force: true });
      ui.press("-l", `run rtk self "$(cat text)" > saying 2>&1; mv saying said\r${draft}`);
      await ui.until(() => box.exists("said"));
      return box.read("said");
    },
  };
}
const isAlive = (box, pid) => /^[^Z]/.test(box.run("ps", ["-o", "stat=", "-p", `${pid}`]).stdout);

test("outside tmux it fails at once and says why", () => {
  const { status, stderr } = installed().rtk(["self", "/compact"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("does not run in tmux")]);
});

test("the model is told of it only in tmux, and it is not pre-approved", () => {
  const box = installed();
  const start = (env) => box.hook("claude", recorded(box, "claude.SessionStart"), { env });
  expect(start({})).toBeUndefined();
  expect(start({ TMUX_PANE: "%0" }).hookSpecificOutput.additionalContext).toMatch(/rtk self.*Allowed: \/compact$/);
  expect(box.read("~/.claude/settings.json")).not.toContain("rtk self");
});

test("init names an agent whose screen is not known", () => {
  expect(sandbox().rtk(["init", "--agent", "aider", "--with", "self"]).stdout).toContain("rtk self types nothing");
});

describe.runIf(has("tmux"))("in tmux", () => {
  test("the text arrives literally, in the agent's pane alone, and then the notice", async () => {
    const box = installed();
    box.write(CONFIG, '[self]\nallow = ["/note *"]\n');
    const ui = await inTmux(box);
    const text = "/note C-c Enter $(touch x) #{pane_id} 'é' \\ ;";
    expect(await ui.self(text)).toContain("end it now");
    ui.tmux("split-window", "cat > other", ";", "set", "-w", "synchronize-panes", "on");
    await ui.until(() => ui.workers().length === 0);
    await ui.until(() => ui.lines().length === 2);
    expect(ui.lines()).toEqual([text, NOTICE]);
    expect([box.read("other"), box.exists("x")]).toEqual(["", false]);
  });

  test("only one listed line is taken, and a project cannot add to the list", async () => {
    const box = installed();
    box.write(".rtk/config.toml", '[self]\nallow = ["*"]\n');
    expect(box.rtk(["trust"]).status).toBe(0);
    const ui = await inTmux(box);
    expect(await ui.self("/clear")).toMatch(/not on the user's list.*: \/compact\n/);
    expect(await ui.self("/compact now")).toContain("not on the user's list");
    box.write(CONFIG, '[self]\nallow = ["*"]\n');
    for (const text of ["/compact\n/clear", "/compact\r", "\x1b[Z", " ", "x".repeat(501)])
      expect(await ui.self(text)).toContain("give one line");
    box.rtk(["init", "--claude", "--uninstall"]);
    expect(await ui.self("/compact")).toContain("rtk init --with self");
  });

  test("it waits for the user's draft to be sent", async () => {
    const ui = await inTmux(installed());
    await ui.self("/compact", "half a thou");
    await sleep(2500);
    ui.press("-l", "ght\r");
    await ui.until(() => ui.lines().length === 2);
    expect(ui.lines()).toEqual(["half a thought", "/compact"]);
  });

  test("nothing is typed into the program that follows the agent", async () => {
    const box = installed();
    const ui = await inTmux(box);
    await ui.self("/compact", "draft");
    ui.press("C-d");
    await ui.until(() => ui.workers().length === 0);
    expect(ui.screen()).not.toContain("/compact");
  });

  test("a process that only has the pane's variables is refused", async () => {
    const box = installed();
    await inTmux(box);
    const env = { TMUX: `${box.root}/tmux,1,0`, TMUX_PANE: "%0", CLAUDECODE: "1" };
    expect(box.rtk(["self", "/compact"], { env }).stderr).toContain("not started by the agent");
  });

  test("a pane has one worker, and an uninstall ends it", async () => {
    const box = installed();
    const ui = await inTmux(box);
    await ui.self("/compact", "run ");
    const [worker] = ui.workers();
    ui.press("-l", "rtk self /compact 2> again\rdraft");
    await ui.until(() => box.exists("again") && box.read("again") !== "");
    expect([box.read("again"), isAlive(box, worker)]).toEqual([expect.stringContaining("still waiting"), true]);
    expect(box.rtk(["init", "--claude", "--uninstall"]).status).toBe(0);
    expect([isAlive(box, worker), ui.workers()]).toEqual([false, []]);
  });
});
