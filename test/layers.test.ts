import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/sandbox.ts";

const sourcesIn = (folder) =>
  fs
    .readdirSync(path.join(ROOT, folder), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => path.join(folder, file));
const filesWith = (pattern, ...folders) =>
  folders.flatMap(sourcesIn).filter((file) => pattern.test(fs.readFileSync(path.join(ROOT, file), "utf8")));

test("only src/shell imports the parser", () => {
  expect(
    filesWith(/from "unbash"/, "src", "protocols", "init").filter((file) => !file.startsWith("src/shell/")),
  ).toEqual([]);
});

test("the engine, the filters and the protocols do no I/O", () => {
  expect(
    filesWith(/"node:(fs|child_process)|system\/fs\.ts|\bBun\./, "src/engine", "src/filters", "src/shell", "protocols"),
  ).toEqual([]);
});

test("the engine knows no agent", () => {
  expect(filesWith(/protocols\/|"(claude|gemini|codex)"/, "src/engine", "src/filters", "src/shell")).toEqual([]);
});
