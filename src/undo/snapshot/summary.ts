import { relative } from "node:path";
import type { Contents } from "../../store/snapshot-format.ts";
import { type Bytes, toText } from "../../system/byte-paths.ts";

const NAMES_SHOWN = 3;

/** What a snapshot holds, in one short line. Paths are given from `folder`. */
export function summarise({ entries, git }: Contents, folder: Bytes): string {
  const paths = (...kinds: string[]): Bytes[] =>
    entries.flatMap(({ kind, path }) => (kinds.includes(kind) ? path : []));
  const named = (label: string, all: readonly Bytes[]): string =>
    all.length === 0 ? "" : `${count(all.length, label)} (${someOf(all, (path) => relative(folder, path) || ".")})`;
  const files = paths("file", "link");
  const stashes = git.flatMap(({ stashes }) => stashes?.concerned ?? []);
  const parts = [
    files.length > 0 ? named("file", files) : named("folder", paths("folder")),
    named("path", paths("absent")).replace(/^./, "the absence of $&"),
    git.some(({ index }) => index.length > 0) ? "what was staged" : "",
    someOf(
      git.flatMap(({ refs }) => refs),
      ({ name }) => name.replace("refs/heads/", "branch "),
    ),
    stashes.length > 0 ? count(stashes.length, "stash", "stashes") : "",
  ];
  return parts.filter((part) => part !== "").join(", ");
}

export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number} ${number === 1 ? one : many}`;

export function someOf<T>(items: readonly T[], name: (item: T) => Bytes): string {
  const names = items.slice(0, NAMES_SHOWN).map((item) => oneLine(toText(name(item))));
  return [...names, ...(items.length > NAMES_SHOWN ? ["..."] : [])].join(", ");
}

/** A name may hold a newline or a terminal's escape codes. */
export const oneLine = (text: string): string =>
  text.replace(/\p{Cc}/gu, (char) =>
    char === "\n" ? "\\n" : `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
