import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { inTerminalUi, skipFirstRun } from "./support/interactive.ts";
import { Script } from "./support/scripted-model.ts";

/** Long enough for rtk to have typed, had it taken the prompt to be free. */
const QUIET_MS = 3000;

test.each([
  { agent: "claude", command: "/compact", effect: /Compacted/ },
  { agent: "gemini", command: "/compress", effect: /Compression was not beneficial|history compressed/ },
])("$agent sends itself $command, past a question and a draft, and is told to go on", async (row) => {
  const { agent, command, effect } = row;
  const box = sandbox();
  skipFirstRun(box);
  box.rtk(["init", "--agent", agent, "--with", "self"]);
  // The turn must not end before the draft is typed.
  box.tool("wait-for-go", "until test -e go; do sleep 0.1; done");
  const script = new Script([`rtk self '${command}'`, "touch approved && wait-for-go"]);
  const sent = () => JSON.stringify(script.requests);

  await inTerminalUi(box, agent, script, async (ui) => {
    await ui.until(ui.asks);
    await ui.approve();
    await ui.until(() => script.calls.length === 2 && ui.asks());
    expect(script.calls[0].result).toContain("will be typed");
    await sleep(QUIET_MS);
    expect([ui.asks(), box.exists("approved")]).toEqual([true, false]);

    await ui.approve();
    ui.press("-l", "draft");
    await ui.until(() => /draft/.test(ui.screen()));
    box.write("go", "");
    await ui.until(() => script.finished);
    await sleep(QUIET_MS);
    expect(ui.screen()).toMatch(/[❯>]\sdraft *$/m);

    ui.press("C-u");
    await ui.until(() => sent().includes("[rtk self]"));
    expect(ui.screen()).toMatch(effect);
  });
  expect(sent()).toContain(`Allowed: ${command}`);
  expect(sent()).not.toContain(`draft${command}`);
  expect(box.bash("ls ~/.local/share/rtk/self-v1").stdout).toBe("");
});
