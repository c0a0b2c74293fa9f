import { baseName } from "../../command/call.ts";
import type { Format } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { at, atEveryLine, formatOf } from "../parts/steps.ts";
import { GENERATED_FILE, searchesChanges } from "./arguments.ts";
import { Hunks } from "./hunks.ts";

const START = "diff --git ";
const DETAIL = /^(?:index [\da-f]+\.\.|(?:old|new|new file|deleted file) mode |(?:dis)?similarity |rename |copy )/;
/** Decoration, since git gives the ids again on request. The line stays where its mode marks a link or a submodule. */
const BLOB_IDS = /^index (?!.* 1[26]0000$)/;
/** A short change to a lock file is as quick to read as to recall. */
const FEWEST_TO_FOLD = 20;

/** A diff with each path said once. Hunks stay exact, except that those of generated files are counted. */
export const gitDiff: Format = formatOf("git.diff", [], (call) => {
  const args = call?.args ?? [];
  const askedFor = (path: string): boolean =>
    searchesChanges(args) || args.some((arg) => !/^:(?:[!^]|\(exclude)/.test(arg) && mayName(arg, path));
  const hunks = new Hunks();
  let generated: string | undefined;
  return [
    atEveryLine((page) => {
      const { lines, added, removed } = hunks.measure(page);
      if (lines === 0) generated = undefined;
      if (generated === undefined || lines < FEWEST_TO_FOLD) return page.verbatim(lines);
      page.omit(lines);
      page.note(`[generated file ${baseName(generated)}: +${added} -${removed} lines left out]`);
    }),
    at(/^diff --git /, (page) => {
      const path = readHeader(page);
      if (path !== undefined && GENERATED_FILE.test(path) && !askedFor(path)) generated = path;
    }),
  ];
});

const mayName = (arg: string, path: string): boolean => arg.includes("*") || arg.endsWith(baseName(path));

/** Takes a file's header and gives its path. Takes nothing if the path is in doubt. */
function readHeader(page: Page): string | undefined {
  const details = page.slice(1, page.count(DETAIL, 1));
  const target = details.find((line) => /^(?:rename|copy) to /.test(line));
  const path = target?.replace(/^\w+ to /, "") ?? samePath(page.line.slice(START.length));
  if (path === undefined) return undefined;
  page.restate(1, `diff ${path}`);
  for (const line of details) {
    if (line === target || BLOB_IDS.test(line)) page.drop();
    else page.keep();
  }
  if (page.line.startsWith("--- ") && page.peek(1)?.startsWith("+++ ")) page.drop(2);
  return path;
}

/** The path in `a/path b/path`. It may hold spaces, so the line is cut in the middle. */
function samePath(pair: string): string | undefined {
  const middle = pair.length >> 1;
  const [before, after] = [pair.slice(0, middle), pair.slice(middle + 1)];
  if (before === after) return before;
  const prefixed = /^[a-z]\//.test(before) && /^[a-z]\//.test(after);
  return prefixed && before.slice(2) === after.slice(2) ? after.slice(2) : undefined;
}
