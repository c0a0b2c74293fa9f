import { expect, test } from "vitest";
import { agentRuns, agentWrites, begin } from "../support/backups.ts";
import { changedLines, eventually, numbered, project, useChromium, userAsks } from "./support.ts";

const open = useChromium();
const TALL = { width: 1400, height: 3000 };

/** One step that writes all these files. */
function agentWritesAll(box, files) {
  const end = begin(box, { tool_input: { command: "./generate" } });
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  end();
}

test("markup in names, content, commands, branches and prompts stays text", async () => {
  const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`;
  const name = `<img src=x onerror=window.ran=1> "#?%&.html`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"></svg>`;
  const patchLike = ["@@ -1 +1 @@", "diff --git a/x b/x", "-- a", "++ b", "\\ No newline at end of file"];
  const box = project({ [name]: "plain\n" });
  userAsks(box, markup);
  agentWritesAll(box, { [name]: `${markup}\n`, "logo.svg": `${svg}\n`, "two\nlines\u202E.txt": patchLike.join("\n") });
  agentRuns(box, `git branch '<img/src=x>'; echo 1 > $'caf\\xe9' # ${markup}`);
  const { page, card, fileNames, title, confirm } = await open(box, TALL);
  const expectOnlyText = async () =>
    expect([await page.locator("body img, body script").count(), await page.evaluate(() => window.ran)]).toEqual([
      0,
      undefined,
    ]);

  await eventually(title).toBe(markup);
  await eventually(fileNames).toEqual([name, "caf\uFFFD", "logo.svg", "two\\nlines\\u{202e}.txt"]);
  await eventually(() => changedLines(page)).toEqual([
    "-plain",
    ...[markup, "1", svg, ...patchLike].map((line) => `+${line}`),
  ]);
  await page.getByRole("main").getByText("branch <img/src=x>").waitFor();
  await expectOnlyText();
  await card("caf\uFFFD").getByRole("button", { name: "Take back file" }).click();
  await confirm();
  expect(box.bash("ls | grep -ac caf").stdout).toBe("0\n");

  await card(name).getByRole("link", { name: "History" }).click();
  await page.getByRole("link", { name: "Blame" }).click();
  await page.reload();
  await eventually(() => page.locator(".line").allTextContents()).toEqual([markup]);
  await expectOnlyText();
  await page.getByRole("searchbox").fill("<img src=x");
  await page.keyboard.press("Enter");
  await eventually(() => page.locator("main .box").count()).toBe(3);
  await expectOnlyText();
});

test("private files wait for a click, images show both sides, and what is huge or binary gets a note", async () => {
  const gif = (width) =>
    Buffer.from(`474946383961${width}000100800000000000ffffff2c00000000010001000002024401003b`, "hex");
  const box = project({ ".gitignore": ".env\ndist\n", "dot.gif": gif("01") });
  box.write(".env", "TOKEN=before\n");
  userAsks(box, "Generate");
  agentWritesAll(box, {
    ".env": "TOKEN=swordfish\n",
    "data.bin": Buffer.from([1, 0, 2]),
    "dist/out.js": "built\n",
    "dot.gif": gif("02"),
    "huge.txt": numbered(150_000),
    id_rsa: "swordfish\n",
    "large.txt": numbered(1100),
  });
  const { page, card, fileNames } = await open(box, TALL);
  await card("data.bin").getByText("Binary file").waitFor();
  await card("huge.txt").getByText("too large").waitFor();
  await card("large.txt").getByRole("button", { name: "Load diff" }).waitFor();
  await eventually(() =>
    card("dot.gif")
      .locator("img")
      .evaluateAll((all) => all.map((one) => one.naturalWidth)),
  ).toEqual([1, 2]);
  await page.getByText("1 file of build output").waitFor();
  expect(await fileNames()).not.toContain("dist/out.js");

  await card("id_rsa").getByRole("button", { name: "Show content" }).waitFor();
  expect(await page.getByText("swordfish").count()).toBe(0);
  await card(".env").getByRole("button", { name: "Show content" }).click();
  await eventually(() => changedLines(card(".env"))).toEqual(["-TOKEN=before", "+TOKEN=swordfish"]);
});

test("a hunk of a file with a BOM, CRLF, other bytes than UTF-8 and no final newline is taken back exactly", async () => {
  const saved = (changes) =>
    Buffer.from(
      `\xef\xbb\xbf${numbered(30, { 15: "caf\xe9", ...changes })
        .trimEnd()
        .replaceAll("\n", "\r\n")}`,
      "latin1",
    );
  const box = project({ "a.txt": saved({}) });
  userAsks(box, "Change both ends");
  agentWrites(box, "a.txt", saved({ 1: "top", 30: "bottom" }));
  const { page, confirm } = await open(box);
  await eventually(() => changedLines(page)).toEqual(["-const line1 = 1;", "+top", "-const line30 = 30;", "+bottom"]);
  await page.getByRole("button", { name: "Take back hunk" }).last().click();
  await confirm();
  expect(box.run("cat", ["a.txt"], { encoding: "buffer", input: undefined }).stdout).toEqual(saved({ 1: "top" }));
});
