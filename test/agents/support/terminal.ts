import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** Runs a program in a tmux server of the sandbox's own, which ends with the test. */
export function startInTerminal(box, argv, env) {
  const tmux = (...args) => box.run("tmux", ["-S", path.join(box.root, "tmux"), "-f", "/dev/null", ...args], { env });
  tmux("new-session", "-d", "-x", "140", "-y", "60", ...argv);
  const terminal = {
    screen: () => tmux("capture-pane", "-p").stdout,
    tmux,
    press: (...keys) => tmux("send-keys", ...keys),
    async close() {
      if (tmux("kill-server").status === 0) await sleep(500);
    },
    /** Calls `done` until it returns true. */
    async until(done) {
      for (const deadline = Date.now() + 200_000; !(await done()); await sleep(150)) {
        if (Date.now() > deadline || tmux("has-session").status !== 0)
          throw new Error(`stuck at:\n${terminal.screen()}`);
      }
    },
  };
  onTestFinished(terminal.close);
  return terminal;
}
