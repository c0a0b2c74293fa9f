import { resolve } from "node:path";
import { type Command, callOf, type Line } from "../command/line.ts";
import { isKnown, plain } from "../command/marks.ts";
import { readLine } from "../command/read.ts";

/** A file's text; undefined if it is missing, unreadable or large. */
export type ReadFile = (path: string) => string | undefined;

/** A line together with the files that it sources, since those run in the same shell. */
export interface ShellCode {
  /** Its `defined` and `variables` include those of the files. */
  line: Line;
  /** The line's commands and those of the files. */
  commands: Command[];
  /** The first of the line's commands that runs code which rtk could not read. */
  firstUnread: Command | undefined;
}

/** Written by tools, and known to leave the line's programs alone. They often do not exist until the line has begun. */
const TOOL_SCRIPT = /(^|\/)((bin|Scripts)\/activate|nvm\.sh|conda\.sh)$/;
const MOST_FILES = 8;

export function withSourcedFiles(line: Line, readFile: ReadFile | undefined): ShellCode {
  const files: Line[] = [];
  const follow = (command: Command): boolean => {
    const { program, args } = callOf(command);
    if (program === "eval" || program === "autoload") return false;
    if ((program !== "source" && program !== ".") || TOOL_SCRIPT.test(args[0] ?? "")) return true;
    const [invocation, ...others] = command.invocations;
    if (!invocation || others.length > 0 || files.length >= MOST_FILES) return false;
    const path = resolve(invocation.cwd, args[0] ?? "");
    const text = isKnown(path) && !isWritten(path, line) ? readFile?.(path) : undefined;
    if (text === undefined) return false;
    const file = readLine(text, invocation.cwd);
    files.push(file);
    return !file.problem && file.commands.every(follow);
  };
  const firstUnread = line.commands.find((command) => !follow(command));
  const all = [line, ...files];
  const union = (key: "defined" | "variables"): Set<string> => new Set(all.flatMap((each) => [...each[key]]));
  return {
    line: files.length > 0 ? { ...line, defined: union("defined"), variables: union("variables") } : line,
    commands: all.flatMap(({ commands }) => commands),
    firstUnread,
  };
}

/** Whether the line may change the file before it reads it. */
const isWritten = (path: string, { invocations }: Line): boolean =>
  invocations.some(({ program, args, writes, cwd }) =>
    [...writes, ...(program === "source" || program === "." ? [] : args)].some(
      (word) => resolve(cwd, plain(word)) === path,
    ),
  );
