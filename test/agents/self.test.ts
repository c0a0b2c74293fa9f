import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { inTerminalUi, QUESTION, skipFirstRun } from "./support/interactive.ts";
import { Script } from "./support/scripted-model.ts";

test.each([
  { agent: "claude", command: "/compact", effect: /Compacted/ },
  { agent: "gemini", command: "/compress", effect: /Compression was not beneficial|history compressed/ },
])("$agent sends itself $command, past a question and a draft, and is told to go on", async (row) => {
  const { agent, command, effect } = row;
  const box = sandbox();
  skipFirstRun(box);
  box.rtk(["init", "--agent", agent, "--with", "self"]);
  const script = new Script([`rtk self '${command}'`, "touch approved"]);
  const sent = () => JSON.stringify(script.requests);

  await inTerminalUi(box, agent, script, async (ui) => {
    await ui.until(() => QUESTION.test(ui.screen()));
    await sleep(1000);
    ui.press("Enter");
    await ui.until(() => script.calls.length === 2 && /touch approved/.test(ui.screen()) && QUESTION.test(ui.screen()));
    expect(script.calls[0].result).toContain("will be typed");
    await sleep(4000);
    expect([QUESTION.test(ui.screen()), box.exists("approved")]).toEqual([true, false]);

    ui.press("Enter");
    await ui.until(() => !QUESTION.test(ui.screen()));
    ui.press("-l", "draft");
    await ui.until(() => script.finished);
    await sleep(4000);
    expect(ui.screen()).toMatch(/[❯>]\sdraft *$/m);

    ui.press("C-u");
    await ui.until(() => sent().includes("[rtk self]"));
    expect(ui.screen()).toMatch(effect);
  });
  expect(sent()).toContain(`Allowed: ${command}`);
  expect(sent()).not.toContain(`draft${command}`);
  expect(box.bash("ls ~/.local/share/rtk/self-v1").stdout).toBe("");
});
