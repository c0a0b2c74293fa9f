import { dirname, resolve } from "node:path";
import { READS_WITH } from "../../command/effects/reading.ts";
import { effectOf } from "../../command/effects.ts";
import { argvOf } from "../../command/launchers.ts";
import type { Invocation } from "../../command/line.ts";
import { isKnown, plain, UNKNOWN } from "../../command/marks.ts";
import { type Bytes, follow, locate, toBytes } from "../../system/byte-paths.ts";
import { type DiskPath, diskPath } from "../../system/disk-path.ts";
import { homeFolder } from "../../system/folders.ts";
import { expanded } from "./line.ts";

/** A path inside inline code or a here-document. */
const EMBEDDED = /(?<=['"`\s(=])(?:~|\.\.)?\/[\w.@+-][^\s'"`(),;:*?]*/g;
/** As in `--out=PATH`, `of=PATH` and `-oPATH`. */
const VALUE_IN_WORD = /(?<==).+|(?<=^-\w)[.~]*\/.*/s;
/** These say where programs are, and a copy of those for every call would be wasted. */
const LOCATES_PROGRAMS = /^\w*(PATH|HOME|ROOT)=/;
const LONGEST_SEARCHED = 20_000;
const MOST_PATHS = 2000;
/** Beside the programs of the table of effects, these too are run for what they do to the files that they name. */
const EDITORS = /^(perl|touch|truncate|mkdir|ln|install|patch)$/;

/** A path that a command spells out. */
export interface Spelled {
  path: DiskPath;
  /** The word is plainly a path, though nothing may be there yet. */
  isPlainlyPath: boolean;
}

/** Whether a command is known to write to what it names, and not just to read it. */
export const writesWhatItNames = (invocation: Invocation): boolean =>
  effectOf(invocation).kind !== "other" || READS_WITH.has(invocation.program) || EDITORS.test(invocation.program);

/** Every path that a command's words may mean, whatever the program. For a link, both it and what it leads to. */
export function spelledBy(invocation: Invocation): Spelled[] {
  const { args, input, cwd: folder, remote } = invocation;
  if (remote) return [];
  const cwd = isKnown(folder) ? follow("/", toBytes(plain(folder))) : undefined;
  // Unlike `args`, these words still mark their wildcards.
  const words = [...variablesOf(invocation), ...argvOf(invocation).slice(1)].flatMap((arg) =>
    arg.startsWith("-") || /^\w+=/.test(arg) ? (VALUE_IN_WORD.exec(arg)?.[0] ?? []) : arg,
  );
  const embedded = [...args.filter((arg) => /[\s'"(]/.test(arg)), input].flatMap(
    (text) => plain(text).slice(0, LONGEST_SEARCHED).match(EMBEDDED) ?? [],
  );
  const names = [...words, ...embedded].flatMap((word) => {
    // Of `~/videos/$name`, the folder is known.
    const known = isKnown(word) ? word : word.slice(0, word.lastIndexOf("/", word.indexOf(UNKNOWN)) + 1);
    if (known === "" || known.includes("\n") || known.includes("\0") || !(cwd || /^[~/]/.test(known))) return [];
    return expanded(known.replace(/^~(?=\/)/, homeFolder), cwd ?? "/").map((name) => ({
      name,
      isPlainlyPath: words.includes(word) && word.includes("/") && !word.includes("://"),
    }));
  });
  return names
    .slice(0, MOST_PATHS)
    .flatMap(({ name, isPlainlyPath }) => pathsOf(cwd ?? "/", toBytes(name)).map((path) => ({ path, isPlainlyPath })));
}

const variablesOf = ({ assignments, command }: Invocation): string[] =>
  [...assignments, ...(command?.prefix ?? []).map(({ value }) => value)].filter((word) => !LOCATES_PROGRAMS.test(word));

/** Whether a command works on names that only running the line would tell, such as those that `find` or `ls` prints. */
export const takesUnknownNames = (invocation: Invocation): boolean =>
  ![...argvOf(invocation), ...invocation.writes].every(isKnown) || invocation.parent?.program === "xargs";

export function pathsOf(cwd: Bytes, name: Bytes): DiskPath[] {
  const own = locate(cwd, name.replace(/(?<=.)\/+$/, "")) ?? firstMissing(resolve(cwd, name));
  return [...new Set([own, follow(cwd, name)])].flatMap((path) => (path ? diskPath(path) : []));
}

/** Of a path whose folder is missing too, the first part that a command would have to make. */
const firstMissing = (path: Bytes): Bytes | undefined =>
  path === dirname(path) ? undefined : (locate("/", path) ?? firstMissing(dirname(path)));
