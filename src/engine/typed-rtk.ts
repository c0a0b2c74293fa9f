import { wrappedProgram } from "../cli/names.ts";
import { selectForArgv } from "../filters/select.ts";
import { type Command, type Script, valuesOf } from "../shell/script.ts";
import { type Edit, insertAt } from "../shell/splice.ts";
import { baseName, unwrap } from "../shell/wrappers.ts";
import { firstMatch, spellingsOf } from "./permissions.ts";
import type { Request } from "./types.ts";

/** An `rtk`, `rtk run --` or `rtk proxy` that stands before a program. */
export interface RtkPrefix {
  /** The index of `rtk`, and of the program behind it. */
  from: number;
  to: number;
  compacts: boolean;
}

export function rtkPrefixOf(command: Command): RtkPrefix | undefined {
  const argv = valuesOf(command);
  const from = unwrap(argv).index;
  const prefix = { from, to: from, compacts: true };
  while (baseName(argv[prefix.to] ?? "") === "rtk") {
    const wrapped = wrappedProgram(argv.slice(prefix.to + 1));
    if (!wrapped) break;
    prefix.to += 1 + wrapped.index;
    prefix.compacts &&= wrapped.compact;
  }
  return prefix.to > from ? prefix : undefined;
}

/** Edits that take off an `rtk` typed by the model wherever it would hide a command from a rule or corrupt a pipe. */
export async function takeRtkOff(script: Script, request: Request): Promise<Edit[]> {
  const edits: Edit[] = [];
  const betterRoute = request.route === "shell" || request.route === "after";
  let wantsRaw = false;
  for (const command of script.commands) {
    const prefix = rtkPrefixOf(command);
    const [first, program] = prefix ? [command.words[prefix.from], command.words[prefix.to]] : [];
    if (!prefix || !first || !program || request.command.slice(first.start, first.end) !== first.text) continue;
    const corrupts = prefix.compacts && !command.reachesModel;
    // The better route compacts it anyway, and the agent then also applies rules that rtk cannot see.
    const redundant =
      betterRoute && prefix.compacts && selectForArgv(valuesOf(command).slice(prefix.to), request.config);
    if (corrupts || redundant || firstMatch((await request.settings()).rules, spellingsOf(command, prefix.to))) {
      // Word by word, because a redirection may stand between them.
      for (const word of command.words.slice(prefix.from, prefix.to)) {
        edits.push({ start: word.start, end: word.end + (request.command[word.end] === " " ? 1 : 0), text: "" });
      }
      wantsRaw ||= !prefix.compacts;
    }
  }
  // As a command of its own, because a prefix could hide the command from a rule again.
  return wantsRaw && betterRoute ? [insertAt(0, "RTK_DISABLED=1; "), ...edits] : edits;
}

/** Edits that give a typed `rtk`, such as a recall line's, its full path where the agent's shell may not find it. */
export async function spellOutRtk(line: string, script: Script, request: Request): Promise<Edit[]> {
  if (!request.ownPath || script.defined.has("rtk")) return [];
  const edits: Edit[] = [];
  for (const command of script.commands) {
    const { index } = unwrap(valuesOf(command));
    const word = command.words[index];
    if (word?.text !== "rtk" || line.slice(word.start, word.end) !== "rtk") continue;
    const text = request.rtk.absolute;
    const spellings = spellingsOf(command, index).flatMap((typed) => [typed, text + typed.slice(word.text.length)]);
    if (!firstMatch((await request.settings()).rules, spellings))
      edits.push({ start: word.start, end: word.end, text });
  }
  return edits;
}
