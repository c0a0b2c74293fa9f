import { relative } from "node:path";
import type { Unsaved } from "../store/history-format.ts";
import { type Bytes, toText } from "../system/byte-paths.ts";
import { maskCredentials } from "../system/credentials.ts";
import { isWithin } from "../system/folders.ts";

export const LONGEST_LABEL = 200;
const NAMES_SHOWN = 3;
const LONGEST_COMMAND = 80;

export const REASONS: Record<Unsaved, string> = {
  cache: "it can be regenerated",
  excluded: "undo.exclude names it",
  large: "it is too large",
  many: "there are too many files",
  repository: "it is another worktree or repository",
  room: "there was no room for a copy",
  time: "the checkpoint ran out of time",
  unreadable: "it cannot be read",
  busy: "it was being written to",
  pruned: "its copy has been cleared out",
  damaged: "its copy is damaged",
};

/** A command or a prompt as it is stored. It is masked before it is cut, since half of a credential may not look like one. */
export function labelOf(text: string): string {
  const masked = maskCredentials(text.slice(0, 20 * LONGEST_LABEL));
  return masked.length > LONGEST_LABEL ? `${masked.slice(0, LONGEST_LABEL)}...` : masked;
}

export function shortened(text: string, length = LONGEST_COMMAND): string {
  const line = oneLine(text);
  return line.length > length ? `${line.slice(0, length - 3)}...` : line;
}

export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number} ${number === 1 ? one : many}`;

export function someOf(paths: readonly Bytes[], cwd: Bytes): string {
  const names = paths.slice(0, NAMES_SHOWN).map((path) => shownPath(path, cwd));
  return [...names, ...(paths.length > NAMES_SHOWN ? ["..."] : [])].join(", ");
}

export const shownPath = (path: Bytes, cwd: Bytes): string =>
  oneLine(toText(isWithin(path, cwd) ? relative(cwd, path) || "." : path));

/** A name may hold a newline or a terminal's escape codes. */
export const oneLine = (text: string): string =>
  text.replace(/\p{Cc}/gu, (char) =>
    char === "\n" ? "\\n" : `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );

export const refName = (name: Bytes): string =>
  oneLine(
    toText(
      name.replace("refs/heads/", "branch ").replace("refs/tags/", "tag ").replace("refs/remotes/", "remote branch "),
    ),
  );
