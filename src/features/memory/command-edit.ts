import { commandName, toCall } from "../../command/call.ts";
import { isQuiet, printsData } from "../../compact/commands/kinds.ts";

export interface CommandEdit {
  wrong: string;
  right: string;
}

/** A script in a heredoc is told from another by its start. */
const MAX_WORDS = 200;
const ASKS_OR_INSTALLS = /^(--help|-h|help|--version|install|add|chmod)$/;

export const wordsOf = (command: string): string[] => command.split(/\s+/, MAX_WORDS);

/** How the second command mends the first, without the words that both end in; undefined if it is just another one. */
export function editBetween(failed: string[], worked: string[]): CommandEdit | undefined {
  const sameFolder = failed[0] === "cd" && failed.slice(0, 3).join() === worked.slice(0, 3).join();
  if (sameFolder && failed[2] === "&&") return editBetween(failed.slice(3), worked.slice(3));

  const [before, after] = [pastCd(failed), pastCd(worked)];
  const shared = before.filter((word) => after.includes(word)).length;
  const isAlike = shared === before.length || shared * 2 >= Math.max(before.length, after.length);
  const isDetour =
    after.some((word) => ASKS_OR_INSTALLS.test(word) && !before.includes(word)) ||
    (onlyInspects(after) && !onlyInspects(before));
  if (!isAlike || isDetour) return undefined;

  let ending = 0;
  while (ending < Math.min(failed.length, worked.length) && failed.at(-1 - ending) === worked.at(-1 - ending)) ending++;
  // Where words were only put in front, the command that they stand before is part of the note.
  if (ending === Math.min(failed.length, worked.length))
    ending -= commandName(toCall(failed.slice(-ending))).split(" ").length;
  // A bare `python` is no advice: it needs the script that it ran.
  if (ending > 0 && worked.length - ending === 1 && failed[0] === worked[0] && printsData(toCall(worked.slice(0, 1))))
    ending--;
  const start = (words: string[]): string => words.slice(0, words.length - ending).join(" ");
  return start(failed) === start(worked) ? undefined : { wrong: start(failed), right: start(worked) };
}

/** It reads or moves files, or asks where a program is. */
export function onlyInspects(words: string[]): boolean {
  // By its name alone: `node -p` and `git log` print data too, but are no mere look at a file.
  const call = { program: toCall(pastCd(words)).program, args: ["file"] };
  const isListing = /^(ls|find|tree|wc|file|stat|type|command|man)$/.test(call.program);
  return call.program !== "git" && (printsData(call) || isQuiet(call) || isListing);
}

const pastCd = (words: string[]): string[] => (words[0] === "cd" && words[2] === "&&" ? words.slice(3) : words);
