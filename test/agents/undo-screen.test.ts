import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { prepared, REPOSITORY } from "../support/backups.ts";
import { inTerminalUi, skipFirstRun } from "./support/interactive.ts";
import { Script } from "./support/scripted-model.ts";

const WORK = `${REPOSITORY}; echo draft > my_own_notes.md; echo 'rm ./*.md' > tidy.sh`;
const LOSS = /sh tidy\.sh.*my_own_notes\.md.*undo/;

/** Types a line once the agent takes keys, and sends it. */
async function send(ui, text) {
  ui.press("-l", text);
  await ui.until(() => new RegExp(`^ ?[❯>!].*${text}`, "m").test(ui.screen()));
  // An Enter that comes with the text is taken for part of a paste.
  await sleep(300);
  ui.press("Enter");
}

test.each([
  { agent: "claude", undo: (ui) => send(ui, "/rtk-undo") },
  {
    agent: "gemini",
    async undo(ui) {
      ui.press("!");
      await ui.until(() => /shell mode/i.test(ui.screen()));
      await send(ui, "rtk undo");
      await ui.until(() => /Undid/.test(ui.screen()));
      ui.press("Escape");
      await ui.until(() => !/shell mode/i.test(ui.screen()));
    },
  },
])("$agent shows a loss, the user takes it back with no model turn, and goes on", async ({ agent, undo }) => {
  const box = prepared(WORK);
  skipFirstRun(box);
  box.rtk(["init", "--agent", agent]);
  const steps = ["touch scratch", "rm scratch", "sh tidy.sh"];
  const script = new Script(steps);
  const turns = () => script.requests.filter(({ tools }) => tools?.length > 0).length;

  await inTerminalUi(box, agent, script, async (ui) => {
    await ui.approveUntil(() => script.finished);
    await ui.until(() => /[●✦] done/.test(ui.screen()));
    expect(ui.history().replace(/\s*\n\s*/g, " ")).toMatch(LOSS);
    expect(ui.history().match(/says:|\[rtk\]/g)).toHaveLength(1);
    expect(JSON.stringify(script.requests.at(-1))).not.toMatch(/my_own_notes\.md[^"]{0,80}undo/);
    expect(box.exists("my_own_notes.md")).toBe(false);

    const before = turns();
    await undo(ui);
    await ui.until(() => /Undid/.test(ui.screen()));
    expect([box.read("my_own_notes.md"), turns()]).toEqual(["draft\n", before]);

    steps.push("cat my_own_notes.md");
    await send(ui, "carry on");
    await ui.approveUntil(() => script.calls[3]?.result !== undefined);
  });
  expect(script.calls[3].result).toContain("draft");
  expect(JSON.stringify(script.requests.at(-1))).toContain("Undid");
});
