import type { FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { commonFolder } from "./shared-start.ts";
import { at } from "./steps.ts";

const LIBRARY = /[\\/](?:site|dist)-packages[\\/]|\/lib(?:64)?\/(?:python|pypy)\d[\d.]{0,6}t?\/|\\Lib\\|^<frozen /;
/** Where `assertEqual` or `import` raises says nothing about the cause. */
const MESSENGER = /[\\/]unittest[\\/](?:case|loader)\.py$|^<frozen importlib/;
const SOURCE = /^ {4}/;
/** Python indents a statement by four, its further lines by more, and its closing bracket by four again. */
const CONTINUATION = /^ {4}(?:[ \t)\]}~^]|\.\.\.<\d+ lines>|$)/;
export const CARETS = /^ +[~^]+$/;

const FEWEST_REPEATS_TO_FOLD = 2;
const MAX_REMEMBERED_CALLS = 20_000;
/** In characters: what a line that names the folder must save to be worth reading. */
const SMALLEST_FOLDER_SAVING = 24;

export const isPythonLibrary = (path: string): boolean => LIBRARY.test(path);

interface StackSyntax {
  /** A frame's first line; captures its path, line number and function. */
  frame: RegExp;
  /** Whether the stack's last frame is the one that raised, given the line after it. */
  raised(next: string | undefined): boolean;
}

interface Frame {
  path: string;
  /** `12 in main` */
  place: string;
  size: number;
  /** It holds more than one statement, so a line may be another's. */
  odd: boolean;
  shown: "not" | "as-repeat" | "without-carets" | "whole";
}

/** Takes a Python stack. The project's frames and the one that raised stay; libraries and repeats fold. */
export function foldingPythonStack(syntax: StackSyntax): FormatStep {
  const calls = new Set<string>();
  return at(syntax.frame, (page) => {
    const { frames, next } = readFrames(page, syntax.frame);
    const own = frames.filter(({ path }) => !isPythonLibrary(path));
    for (const frame of own) frame.shown = "without-carets";
    markRepeats(own, calls);
    for (const frame of frames) if (frame.odd && !isShown(frame)) frame.shown = "without-carets";
    if (syntax.raised(next)) markRaiser(frames.at(-1), own.at(-1));
    show(page, frames);
  });
}

function readFrames(page: Page, pattern: RegExp): { frames: Frame[]; next: string | undefined } {
  const frames: Frame[] = [];
  for (let offset = 0; ; ) {
    const next = page.peek(offset);
    const found = pattern.exec(next ?? "");
    if (!found) return { frames, next };
    const path = found[1] ?? "";
    const size = 1 + page.count(SOURCE, offset + 1);
    const sourceless = path.startsWith("<frozen ") && page.peek(offset + 1) !== "    ???";
    const statement = sourceless ? 0 : 1 + page.count(CONTINUATION, offset + 2);
    frames.push({ path, place: `${found[2]} in ${found[3]}`, size, odd: size > 1 + statement, shown: "not" });
    offset += size;
  }
}

function markRaiser(last: Frame | undefined, lastOwn: Frame | undefined): void {
  if (lastOwn) lastOwn.shown = "whole";
  if (last && !(lastOwn && MESSENGER.test(last.path))) last.shown = "whole";
}

/** Finds runs of calls that were shown before, by a recursion or an earlier traceback. Both ends always stay. */
function markRepeats(frames: Frame[], calls: Set<string>): void {
  let run: Frame[] = [];
  let caller = "";
  for (const [index, frame] of frames.entries()) {
    const callee = `${frame.path}:${frame.place}`;
    const call = `${caller} ${callee}`;
    if (calls.has(call) && index > 0 && index < frames.length - 1) run.push(frame);
    else {
      if (run.length >= FEWEST_REPEATS_TO_FOLD) for (const repeat of run) repeat.shown = "as-repeat";
      run = [];
    }
    if (calls.size < MAX_REMEMBERED_CALLS) calls.add(call);
    caller = callee;
  }
}

const isShown = ({ shown }: Frame): boolean => shown === "whole" || shown === "without-carets";

/** The folder that the project's frames share, and the frame from which on they do. The script itself may lie apart. */
function sharedFolder(frames: Frame[]): { folder: string; from: Frame | undefined } | undefined {
  const own = frames.filter((frame) => isShown(frame) && !isPythonLibrary(frame.path));
  const named = own.filter(({ path }, index) => path !== own[index - 1]?.path && !path.startsWith("<"));
  const first = named.findLastIndex(({ path }) => !path.startsWith("/")) + 1;
  const [best] = [named.slice(first), named.slice(first + 1)]
    .map((rest) => {
      const folder = commonFolder(rest.map(({ path }) => path));
      return { folder, from: rest[0], saving: (folder.length - 1) * (rest.length - 1) };
    })
    .sort((a, b) => b.saving - a.saving);
  return best && best.saving >= SMALLEST_FOLDER_SAVING ? best : undefined;
}

function show(page: Page, frames: Frame[]): void {
  const shared = sharedFolder(frames);
  let folder = "";
  let repeats = 0;
  let previous: string | undefined;
  for (const frame of frames) {
    const { path, place, size, shown } = frame;
    if (!isShown(frame)) {
      if (shown === "as-repeat") repeats++;
      page.omit(size);
      continue;
    }
    if (repeats > 0) page.note(`[${repeats} frames already shown above]`);
    if (frame === shared?.from) {
      folder = shared.folder;
      page.note(`[paths in ${folder}]`);
    }
    const name = path.startsWith(folder) ? path.slice(folder.length) : path;
    page.restate(1, path === previous && repeats === 0 ? `line ${place}` : `${name}:${place}`);
    [previous, repeats] = [path, 0];
    for (let line = 1; line < size; line++) {
      if (shown === "without-carets" && CARETS.test(page.line)) page.drop();
      else page.keep();
    }
  }
}
