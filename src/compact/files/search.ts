import type { Call } from "../../command/call.ts";
import { readSearch, type Search } from "../commands/search-options.ts";
import type { Action, Format } from "../core/format.ts";
import { Page } from "../core/page.ts";
import { type Block, FOLDERS, sayingStartsOnce } from "../parts/shared-start.ts";
import { at, atEveryLine, formatOf } from "../parts/steps.ts";
import { excerpting } from "./excerpt.ts";
import { readPaths } from "./paths.ts";

const MATCH = /^([^\s:][^:]{0,400}):/;
/** A context line has a dash after its path, and a path may hold dashes, so it is taken to end with its extension. */
const MATCH_OR_CONTEXT = /^([^\s:][^:]{0,400}?\.[A-Za-z]\w{0,9})[:-]/;
const LIKE_A_PATH = /\.[A-Za-z]\w{0,9}$|^[^\s/]*\/\S+$/;
const NUMBERED = /^(?::\d+:|-\d+-)/;
const BINARY = /^grep: (.+): binary file matches$/;
const FEWEST_BINARIES = 3;
const GAP = "--";
/** Characters. Below this a heading costs more tokens than it saves. */
const FEWEST_SAVED = 12;

/** Matches under their file's name, as ripgrep shows them on a terminal. Their text stays exact unless it is huge. */
export const searchResults: Format = formatOf("files.search", [], (call) => {
  const search = call && readSearch(call);
  const excerpt = excerpting(search);
  const show = (page: Page, text: string): void => {
    const cut = excerpt(text);
    if (cut === undefined) page.restate(1, text);
    else page.shorten(1, cut);
  };
  const isFile = call && search ? fileTest(call, search) : () => true;
  const start = search?.options.has("C") ? MATCH_OR_CONTEXT : MATCH;
  const pathAt = (page: Page): string | undefined => {
    const path = start.exec(page.rawLine)?.[1];
    return path !== undefined && LIKE_A_PATH.test(path) && isFile(path) ? path : undefined;
  };
  const readFile = (page: Page, path: string): Block[] => {
    const rows = rowsOf(page, path, start === MATCH_OR_CONTEXT);
    // Without a match among them, the path may have been cut at one of its own dashes.
    if (path.length * (rows.length - 1) < FEWEST_SAVED || !rows.some((row) => row.startsWith(":")))
      return rows.map(() => page.capture(() => show(page, page.rawLine)));
    const numbered = rows.every((row) => row === GAP || NUMBERED.test(row));
    const shown = page.capture(() => {
      for (const row of rows) show(page, numbered && row !== GAP ? row.slice(1) : row);
    });
    // The empty line ends the group, so that nothing after it seems to come from this file.
    return [[`${path}:`, ...shown, ""]];
  };
  const group: Action = (page) => {
    const blocks: Block[] = [];
    for (let path = pathAt(page); path !== undefined; path = pathAt(page)) {
      for (const block of readFile(page, path)) blocks.push(block);
      if (page.rawLine === GAP) blocks.push([...(blocks.pop() ?? []), ...page.capture(() => page.verbatim())]);
    }
    page.restate(0, sayingStartsOnce(blocks, FOLDERS));
  };
  const cutLine: Action = (page) => {
    const cut = excerpt(page.rawLine);
    if (cut !== undefined) page.shorten(1, cut);
  };
  return [at(BINARY, listBinaries), ...[group, cutLine].map(atEveryLine)];
});

function listBinaries(page: Page): void {
  const paths = page.slice(0, page.count(BINARY)).map((line) => line.replace(BINARY, "$1"));
  if (paths.length < FEWEST_BINARIES) return;
  const list = new Page(paths, page.streamSize, page.last);
  readPaths(list);
  page.restate(paths.length, ["grep: binary files match:", ...list.output, ""]);
}

/** What follows `path` on the lines at the cursor that start with it. */
function rowsOf(page: Page, path: string, withContext: boolean): string[] {
  const rowAt = (offset: number): string | undefined => {
    const line = page.peekRaw(offset);
    const row = line?.startsWith(path) ? line.slice(path.length) : "";
    return row.startsWith(":") || (withContext && row.startsWith("-")) ? row : undefined;
  };
  const rows: string[] = [];
  for (;;) {
    const gap = page.peekRaw(rows.length) === GAP && rowAt(rows.length + 1) !== undefined;
    const row = gap ? GAP : rowAt(rows.length);
    if (row === undefined) return rows;
    rows.push(row);
  }
}

/** Whether the start of a line is a file's name. Of a single file grep prints none, and its own text may look like one. */
function fileTest({ program }: Call, { options, operands, recursive }: Search): (path: string) => boolean {
  if (options.has("h") || options.has("heading")) return () => false;
  const [only] = operands;
  if (program === "git" || options.has("H") || operands.length > 1 || /[*?{]/.test(only ?? "")) return () => true;
  // Without an operand ripgrep may be reading a pipe, and what a variable names is unknown.
  if (only === undefined || /^~|\$/.test(only)) return (path) => recursive && /^\S+\/\S+$/.test(path);
  const folder = only.endsWith("/") ? only : `${only}/`;
  return (path) => recursive && path.startsWith(folder);
}
