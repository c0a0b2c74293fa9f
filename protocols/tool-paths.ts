import { homeFolder } from "../src/system/folders.ts";
import { type Fields, textOf } from "./payload.ts";

const PATH_KEYS = ["file_path", "filePath", "notebook_path", "path"];
const PATCH_START = /^\s*\*\*\* Begin Patch/;
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)/gm;

/** The files that one of the agent's write tools names, in an argument or in a patch. */
export function writtenPaths(fields: Fields): string[] {
  const named = PATH_KEYS.flatMap((key) => textOf(fields[key]) || []);
  if (named.length > 0) return named;
  const patch = Object.values(fields).find((value) => typeof value === "string" && PATCH_START.test(value));
  return [...String(patch ?? "").matchAll(PATCHED_FILE)].map(([, path = ""]) => path);
}

const KEY_OF_A_PATH = /(path|file(_?name)?|dir(ectory|ectorie)?|folder|source|src|dest(ination)?|target|output)s?$/i;
const START_OF_A_PATH = /^(~?\/[^/\s*]|\.\.?\/|[a-z]:\\)/i;
const LIMITS = { paths: 100, length: 1024, depth: 4 };

/** The arguments of an unknown tool that look like paths, by their name or by how they start. */
export const pathLikeIn = (fields: Fields): string[] => [...new Set(pathsUnder(fields, "", 0))].slice(0, LIMITS.paths);

function pathsUnder(value: unknown, key: string, depth: number): string[] {
  if (typeof value === "string") return pathIn(value, key);
  if (typeof value !== "object" || value === null || depth > LIMITS.depth) return [];
  return Object.entries(value).flatMap(([name, item]) =>
    pathsUnder(item, Array.isArray(value) ? key : name, depth + 1),
  );
}

function pathIn(text: string, key: string): string[] {
  if (text === "" || text.length > LIMITS.length || /[\0\n]/.test(text)) return [];
  if (text.startsWith("file:///"))
    return [process.getBuiltinModule("node:querystring").unescape(text.slice("file://".length))];
  if (text.includes("://") || !(KEY_OF_A_PATH.test(key) || START_OF_A_PATH.test(text))) return [];
  return [text.startsWith("~/") ? homeFolder() + text.slice(1) : text];
}
