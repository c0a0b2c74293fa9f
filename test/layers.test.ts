import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { AGENTS } from "../protocols/agents.ts";
import { ROOT } from "./support/sandbox.ts";

/** Imports point down this list. Folders that share a row do not import each other. */
const LAYERS = [
  ["src/main.ts"],
  ["src/cli"],
  ["src/review"],
  ["src/reports"],
  ["init"],
  ["src/routes"],
  ["src/features"],
  ["src/run", "src/transcripts"],
  ["src/policy"],
  ["src/undo", "src/compact"],
  ["protocols"],
  ["src/command"],
  ["src/store"],
  ["src/config"],
  ["src/system"],
];

const SOURCES = new Map(
  ["src", "protocols", "init"]
    .flatMap((folder) =>
      fs.readdirSync(path.join(ROOT, folder), { recursive: true }).map((file) => `${folder}/${file}`),
    )
    .filter((file) => /\.tsx?$/.test(file) && !file.endsWith(".d.ts"))
    .map((file) => [file, fs.readFileSync(path.join(ROOT, file), "utf8")]),
);

const folderOf = (file) => LAYERS.flat().find((folder) => `${file}/`.startsWith(`${folder}/`));
const depthOf = (file) => LAYERS.findIndex((row) => row.includes(folderOf(file)));
const importsOf = (file, text = SOURCES.get(file)) =>
  [...text.matchAll(/(?:from |import\(\s*)"(\.[^"]+\.tsx?)"/g)].map(([, target]) => path.join(file, "..", target));
const filesWith = (pattern, ...folders) =>
  [...SOURCES].flatMap(([file, text]) =>
    (folders.length === 0 || folders.includes(folderOf(file))) && pattern.test(text) ? file : [],
  );

test("imports point down the layers", () => {
  expect([...SOURCES.keys()].filter((file) => !folderOf(file))).toEqual([]);
  const upward = [...SOURCES.keys()].flatMap((file) =>
    importsOf(file)
      .filter((target) => folderOf(target) !== folderOf(file) && depthOf(target) <= depthOf(file))
      .map((target) => `${file} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test("no file's code comes round to importing itself", () => {
  const circles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" -> "));
    if (done.has(file)) return;
    done.add(file);
    const code = SOURCES.get(file).replace(/^import type [^;]*;/gm, "");
    for (const target of importsOf(file, code)) visit(target, [...trail, file]);
  };
  for (const file of SOURCES.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

test("only src/command imports the parser", () => {
  expect(filesWith(/from "unbash"/).filter((file) => folderOf(file) !== "src/command")).toEqual([]);
});

test("files are reached through one module", () => {
  // The plugin runs inside opencode.
  expect(filesWith(/"node:fs|\bBun\.(?:write|file)\(/)).toEqual(["src/system/fs.ts", "init/opencode-plugin/rtk.ts"]);
});

test("the home folder is looked up one way", () => {
  expect(filesWith(/\bhomedir\b/)).toEqual(["src/system/folders.ts"]);
});

test("the policy, the filters and the protocols do no I/O", () => {
  expect(filesWith(/system\/fs\.ts|\bBun\./, "src/policy", "src/compact", "src/command", "protocols")).toEqual([]);
});

test("the policy names no agent", () => {
  const names = new RegExp(`["/](${[...AGENTS.keys()].join("|")})["-.]`);
  expect(filesWith(names, "src/policy", "src/undo", "src/compact", "src/command", "src/routes", "src/run")).toEqual([]);
});
