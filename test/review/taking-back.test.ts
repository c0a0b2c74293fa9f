import { expect, test } from "vitest";
import { agentRuns, agentWrites } from "../support/backups.ts";
import { changedLines, eventually, numbered, project, useChromium, userAsks } from "./support.ts";

const open = useChromium();
const AGENTS = { 5: "first();", 25: "second();", 45: "third();" };

function threeHunks() {
  const box = project({ "a.ts": numbered(60), "b.ts": numbered(3) });
  box.write("notes.md", "never committed\n");
  userAsks(box, "Call three functions");
  agentWrites(box, "a.ts", numbered(60, AGENTS));
  agentRuns(box, "echo more >> b.ts; rm notes.md");
  return box;
}

test("one hunk is taken back by keys, beside a newer edit, and redone", async () => {
  const box = threeHunks();
  const edited = { ...AGENTS, 1: "// mine\n// too" };
  box.write("a.ts", numbered(60, edited));
  const { page, dialog, card, confirm } = await open(box);
  await eventually(() => changedLines(card("a.ts"))).toHaveLength(6);
  for (const key of "nnx") await page.keyboard.press(key);
  await eventually(() => changedLines(dialog)).toEqual(["-second();", "+const line25 = 25;"]);
  expect(box.read("a.ts")).toBe(numbered(60, edited));
  await page.keyboard.press("Enter");
  await card("a.ts").locator(".hunk").nth(1).getByText("Taken back").waitFor();
  expect(box.read("a.ts")).toBe(numbered(60, { ...edited, 25: undefined }));
  expect(await card("a.ts").getByRole("button", { name: "Take back hunk" }).count()).toBe(2);

  await page.getByRole("status").getByRole("button", { name: "Redo" }).click();
  await confirm();
  expect(box.read("a.ts")).toBe(numbered(60, edited));
  await eventually(() => card("a.ts").getByRole("button", { name: "Take back hunk" }).count()).toBe(3);
});

test("a file and then its whole prompt are taken back, in the history that the command line has", async () => {
  const box = threeHunks();
  const { page, timeline, card, confirm } = await open(box);
  await timeline.getByText("Lost work").waitFor();
  await card("b.ts").getByRole("button", { name: "Take back file" }).click();
  await confirm();
  expect([box.read("a.ts"), box.read("b.ts"), box.exists("notes.md")]).toEqual([
    numbered(60, AGENTS),
    numbered(3),
    false,
  ]);

  await page.getByRole("button", { name: "Take back prompt" }).click();
  await confirm();
  expect(box.bash("git status --short; cat notes.md").stdout).toBe("?? notes.md\nnever committed\n");
  await timeline.getByText("Taken back", { exact: true }).waitFor();
  expect(box.rtk(["redo"]).status).toBe(0);
  expect(box.read("a.ts")).toBe(numbered(60, AGENTS));
});

test.for([
  ["Keep the newer work", (text) => expect(text).toBe(numbered(60, { ...AGENTS, 25: "mine();" }))],
  ["Write conflict markers", (text) => expect(text).toMatch(/line5 = 5.*<<<<<<<.*mine\(\).*=======.*line25.*>>>>>>>/s)],
  ["Replace the newer work", (text) => expect(text).toBe(numbered(60))],
])("an overlap is shown side by side, and the user chooses: %s", async ([choice, check]) => {
  const box = threeHunks();
  box.write("a.ts", numbered(60, { ...AGENTS, 25: "mine();" }));
  const { page, dialog, confirm } = await open(box);
  await page.getByRole("button", { name: "Take back prompt" }).click();
  await dialog.locator("[data-deletions]").getByText("mine").waitFor();
  await dialog.locator("[data-additions]").getByText("line25").waitFor();
  expect(await dialog.getByRole("button", { name: "Take back" }).isDisabled()).toBe(true);
  await dialog.getByText(choice).click();
  await confirm();
  check(box.read("a.ts"));
  expect(box.read("b.ts")).toBe(numbered(3));
});

test("if a file changes after the preview, nothing is changed and the page says so", async () => {
  const box = threeHunks();
  const { page, dialog, confirm } = await open(box);
  await page.getByRole("button", { name: "Take back prompt" }).click();
  await eventually(() => changedLines(dialog)).toContain("-first();");
  const edited = numbered(60, { ...AGENTS, 58: "late();" });
  box.write("a.ts", edited);
  await dialog.getByRole("button", { name: "Take back" }).click();
  await dialog.getByRole("alert").getByText("nothing was changed").waitFor();
  expect([box.read("a.ts"), box.exists("notes.md")]).toEqual([edited, false]);
  await confirm();
  expect(box.read("a.ts")).toBe(numbered(60, { 58: "late();" }));
});
