import { expect, test } from "vitest";
import { agentRuns, agentWrites } from "../support/backups.ts";
import { changedLines, eventually, numbered, project, useChromium, userAsks } from "./support.ts";

const open = useChromium();

function twoPrompts() {
  const box = project({ "src/cart.ts": numbered(60), "old.ts": numbered(20), "mine.md": "one\n" });
  box.bash("git branch topic");
  userAsks(box, "Add a discount");
  agentWrites(box, "src/cart.ts", numbered(60, { 30: "const discount = 5;" }));
  userAsks(box, "Tidy up");
  agentRuns(box, "mv old.ts new.ts; git branch -D topic");
  box.write("mine.md", "my own edit\n");
  agentRuns(box, "sed -i 's/discount = 5/discount = 7/' src/cart.ts");
  return box;
}

test("the latest prompt opens, without the user's own edits, and keys lead through the rest", async () => {
  const { page, card, fileNames, title } = await open(twoPrompts());
  await eventually(title).toBe("Tidy up");
  await eventually(fileNames).toEqual(["src/cart.ts", "new.ts"]);
  const cart = card("src/cart.ts");
  await eventually(() => changedLines(cart)).toEqual(["-const discount = 5;", "+const discount = 7;"]);
  expect(await cart.locator("[data-diff-span]").allTextContents()).toEqual(["5", "7"]);
  const colours = await cart
    .locator("[data-line] span")
    .evaluateAll((all) => all.map((one) => getComputedStyle(one).color));
  expect(new Set(colours).size).toBeGreaterThan(2);
  expect(await card("new.ts").getByRole("heading").textContent()).toBe("old.ts → new.ts");
  await page.getByText(/deleted branch topic/i).waitFor();
  await eventually(() => page.locator(".toolbar .counts").textContent()).toBe("+1−1");

  expect(await cart.getByText("line10").count()).toBe(0);
  await cart.locator("[data-expand-button]:visible").first().click();
  await cart.getByText("line10").waitFor();
  await page.keyboard.press("s");
  await cart.locator("[data-diff-type=split]").waitFor();
  await page.keyboard.press("v");
  await page.getByText("1 / 2 viewed").waitFor();

  await page.keyboard.press("]");
  await eventually(title).toBe("Add a discount");
  await page.reload();
  await eventually(() => changedLines(cart)).toEqual(["-const line30 = 30;", "+const discount = 5;"]);
  await page.goBack();
  await page.getByText("1 / 2 viewed").waitFor();
});

test("a session and a comparison add steps up, and only the comparison has the user's edits", async () => {
  const { page, timeline, card, fileNames } = await open(twoPrompts());
  await timeline.getByRole("link", { name: /Claude Code/ }).click();
  await eventually(() => changedLines(card("src/cart.ts"))).toEqual(["-const line30 = 30;", "+const discount = 7;"]);
  expect(await fileNames()).toEqual(["src/cart.ts", "new.ts"]);

  await page.getByRole("button", { name: "Compare" }).click();
  await timeline.getByRole("link", { name: /Add a discount/ }).click();
  await eventually(fileNames).toEqual(["src/cart.ts", "mine.md", "new.ts"]);
});

test("a file's history, its blame and a search lead to the step", async () => {
  const { page, card, title } = await open(twoPrompts());
  await card("src/cart.ts").getByRole("link", { name: "History" }).click();
  await eventually(() => page.locator(".step-line .words").allTextContents()).toEqual(["Tidy up", "Add a discount"]);
  await page.keyboard.press("b");
  await eventually(() => page.locator(".by-agent .line").allTextContents()).toEqual(["const discount = 7;"]);
  expect(await page.locator(".by-agent .words").textContent()).toBe("Tidy up");

  await page.keyboard.press("/");
  await page.keyboard.type("line30 =\n");
  await page.getByRole("main").getByRole("link", { name: "Add a discount" }).click();
  await eventually(title).toBe("Write src/cart.ts");
});

test("an empty page says how to get a history, and then follows the agent without moving the reader", async () => {
  const box = project({ "a.ts": numbered(5), "m.ts": "", "z.ts": "" });
  const { page, server, timeline, card, fileNames, title } = await open(box);
  await page.getByText("rtk init").waitFor();
  userAsks(box, "First");
  for (const name of ["m.ts", "z.ts"]) agentWrites(box, name, numbered(80));
  await eventually(fileNames).toEqual(["m.ts", "z.ts"]);

  await card("m.ts").getByText("line80").waitFor();
  await page.keyboard.press("j");
  const line = card("z.ts").getByText("line20");
  const { y } = await line.boundingBox();
  agentWrites(box, "a.ts", numbered(30));
  await eventually(fileNames).toEqual(["a.ts", "m.ts", "z.ts"]);
  userAsks(box, "Second");
  agentRuns(box, "rm a.ts");
  await timeline.getByText("Second").waitFor();
  expect(await title()).toBe("First");
  expect((await line.boundingBox()).y).toBeCloseTo(y, -1);

  await page.reload();
  await eventually(async () => (await line.boundingBox()).y).toBeCloseTo(y, -1);
  server.kill();
  await page.getByRole("alert").getByText("Stopped").waitFor();
});

test("in a side panel the timeline is a drawer, and nothing is wider than the panel", async () => {
  const box = project({});
  userAsks(box, `Write ${"long".repeat(100)}`);
  agentWrites(box, `${"deep/".repeat(20)}file.ts`, `${"x".repeat(500)}\n`);
  const { page, timeline } = await open(box, { width: 340, height: 700 });
  await eventually(() => changedLines(page)).toHaveLength(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  expect(await timeline.count()).toBe(0);
  await page.getByRole("button", { name: "Timeline" }).click();
  await timeline.getByRole("link", { name: /Claude Code/ }).click();
  await timeline.waitFor({ state: "detached" });
});
