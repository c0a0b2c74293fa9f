import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { inboxIn, processesOf, startHost, until } from "./support.ts";

/** Long enough for a waker to have looked twice. */
const QUIET_MS = 2500;

/** The inbox with a stand-in for each agent, which notes how it was called and ends one turn. */
function withStandIns(config) {
  const box = inboxIn(undefined, { config });
  for (const [agent, event] of Object.entries({ claude: "Stop", gemini: "AfterAgent" })) {
    const payload = JSON.stringify({ hook_event_name: event, session_id: "one" });
    const hook = JSON.stringify({ command: `rtk hook ${agent}`, input: payload });
    box.tool(agent, `echo '${hook}' | node ~/host.cjs >> ~/given; echo "$PWD $KEY$TMUX_PANE $*" >> ~/calls`);
  }
  box.write("~/calls", "");
  return Object.assign(box, { calls: () => box.read("~/calls").split("\n").slice(0, -1) });
}

test.each([
  ["claude", "bypassPermissions", "--permission-mode=default -p --resume=one -- rtk resumed"],
  ["claude", "plan", "--permission-mode=plan -p --resume=one -- rtk resumed"],
  ["gemini", undefined, "--approval-mode=default --resume=one --prompt=rtk resumed"],
])("%s in mode %s is resumed once it has ended, with its own environment", async (agent, mode, args) => {
  const box = withStandIns("[inbox]\nwake = true\n");
  const host = await startHost(box, "one", { agent, env: { KEY: "the-agents-key", TMUX_PANE: "%1" } });
  await host.endTurn({ permission_mode: mode });
  box.rtk(["send", "staging is up"]);
  await sleep(QUIET_MS);
  expect(box.calls()).toEqual([]);
  await host.end();
  await until(() => expect(box.calls()).toEqual([expect.stringContaining(`${box.cwd} the-agents-key ${args}`)]));
  expect(box.read("~/given")).toContain("staging is up");
  expect(box.calls()[0]).not.toContain("staging");
});

test("wakes stop at the hourly limit, and the message waits", async () => {
  const box = withStandIns("[inbox]\nwake = true\nwakes_per_hour = 2\n");
  await (await startHost(box, "one")).end();
  for (const count of [1, 2]) {
    box.rtk(["send", "again"]);
    await until(() => expect(box.calls()).toHaveLength(count));
  }
  box.rtk(["send", "too many"]);
  await until(() => expect(box.rtk(["send", "--list"]).stdout).toMatch(/^1 waiting[\s\S]*limit of 2 wakes/m));
  expect(box.calls()).toHaveLength(2);
});

test("a session that ran with an option that narrows it is not resumed without it", async () => {
  const box = withStandIns("[inbox]\nwake = true\n");
  await (await startHost(box, "one", { args: ["--model", "m", "--disallowedTools", "Bash"] })).end();
  box.rtk(["send", "hello"]);
  await until(() => expect(box.rtk(["send", "--list"]).stdout).toContain("it ran with --disallowedTools"));
  expect(box.calls()).toEqual([]);
});

test("an agent that fails to start is tried once for a message", async () => {
  const box = withStandIns("[inbox]\nwake = true\n");
  box.tool("claude", "echo tried >> ~/calls; exit 7");
  await (await startHost(box, "one")).end();
  box.rtk(["send", "hello"]);
  await until(() => expect(box.rtk(["send", "--list"]).stdout).toContain("claude ended with 7"));
  await sleep(QUIET_MS);
  expect(box.calls()).toEqual(["tried"]);
});

test.runIf(process.platform === "linux")(
  "an idle waker ends, a later message starts another, and an uninstall ends the agent",
  async () => {
    const box = withStandIns("[inbox]\nwake = true\nidle_minutes = 0.01\n");
    box.tool("claude", "trap '' TERM; echo started >> ~/calls; sleep 300");
    await (await startHost(box, "one")).end();
    await until(() => expect(processesOf(box)).toEqual([]));
    box.rtk(["send", "hello"]);
    await until(() => expect(box.calls()).toEqual(["started"]));
    box.rtk(["init", "--uninstall"]);
    await until(() => expect(processesOf(box)).toEqual([]), 2000);
  },
);

test("a project's config, even trusted, can set neither wake nor the channel", () => {
  const box = inboxIn();
  box.write(".rtk/config.toml", '[inbox]\nwake = true\n[inbox.channel]\nurl = "http://127.0.0.1:1/"\n');
  box.rtk(["trust", "--yes"]);
  const { stdout, stderr } = box.rtk(["config"]);
  expect(stdout).toMatch(/wake = false[\s\S]*\nurl = ""/);
  expect((stdout + stderr).match(/only your own config/g)).toHaveLength(2);
});
