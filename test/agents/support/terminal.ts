import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { processAt } from "../../../src/system/processes.ts";
import { withModel } from "./scripted-model.ts";

const QUESTION = /Do you want to proceed|Allow execution of|Allow once/;
const POLL_MS = 100;

/** Runs an agent's terminal UI against a scripted model, while `use` acts as its user. */
export function withTerminal(box, { script, api, argv, environment }, use) {
  let asks = () => false;
  // The model waits until an answered question has left the screen, so one on the screen is about the current call.
  const respond = async (...request) => {
    while (asks()) await sleep(POLL_MS);
    api(script)(...request);
  };
  return withModel(script, respond, async (url) => {
    const terminal = withUser(startInTerminal(box, argv, environment(url)), script);
    asks = terminal.asks;
    await use(terminal);
    await terminal.close();
  });
}

function withUser(terminal, script) {
  const asks = () => QUESTION.test(terminal.screen());
  /** Says yes to the question on the screen. An agent may ignore a key that comes just after it has drawn one. */
  async function approve() {
    const call = script.current;
    call.prompted = true;
    await terminal.until(() => {
      if (call !== script.current || !asks()) return true;
      terminal.press("Enter");
    });
  }
  const approveUntil = (done) => terminal.until(() => (asks() ? approve() : done()));
  return { ...terminal, asks, approve, approveUntil };
}

/** Runs a program in a tmux server of the sandbox's own, which ends with the test. */
export function startInTerminal(box, argv, env) {
  const tmux = (...args) => box.run("tmux", ["-S", path.join(box.root, "tmux"), "-f", "/dev/null", ...args], { env });
  const pid = Number(tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "140", "-y", "60", ...argv).stdout);
  const terminal = {
    screen: () => tmux("capture-pane", "-p").stdout,
    /** The screen with what has scrolled off it. */
    history: () => tmux("capture-pane", "-p", "-S", "-").stdout,
    tmux,
    press: (...keys) => tmux("send-keys", ...keys),
    /** Calls `done` until it returns true. */
    async until(done) {
      for (const deadline = Date.now() + 200_000; !(await done()); await sleep(POLL_MS)) {
        if (Date.now() > deadline || !processAt(pid)) throw new Error(`stuck at:\n${terminal.screen()}`);
      }
    },
    /** The agent writes into its home while it ends, which would get in the way of removing the sandbox. */
    async close() {
      if (tmux("kill-server").status !== 0) return;
      for (const deadline = Date.now() + 5000; processAt(pid) && Date.now() < deadline; ) await sleep(POLL_MS);
      if (processAt(pid)) process.kill(pid, "SIGKILL");
    },
  };
  onTestFinished(terminal.close);
  return terminal;
}
