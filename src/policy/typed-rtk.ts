import { baseName } from "../command/call.ts";
import { pastWrappers, readArgv } from "../command/launchers.ts";
import { type Command, valuesOf, type Word } from "../command/line.ts";
import { programWords, wrappedProgram } from "../command/rtk-arguments.ts";
import { type Edit, insertAt } from "../command/splice.ts";
import { selectRule } from "../compact/select.ts";
import { quote } from "../system/quote.ts";
import { mayDestroy } from "../undo/forms.ts";
import type { PendingCommand } from "./pending.ts";
import { firstMatch, spellingsOf } from "./permissions.ts";

/** A command that runs a program through `rtk`, `rtk run`, `rtk proxy` or the like. */
export interface TypedRtk {
  /** The words from `rtk` on. */
  typed: Word[];
  /** The command that really runs. Words that rtk itself supplies, as `cat` for `rtk read`, have no place in the line. */
  real: Command;
  compacts: boolean;
}

const NO_PLACE = -1;
const suppliedWord = (value: string): Word => ({
  text: quote(value),
  value,
  literal: true,
  start: NO_PLACE,
  end: NO_PLACE,
});

export function typedRtkOf(command: Command): TypedRtk | undefined {
  const typed = command.words.slice(pastWrappers(readArgv(valuesOf(command))));
  let words = typed;
  let compacts = true;
  while (baseName(words[0]?.value ?? "") === "rtk") {
    const args = words.slice(1);
    const wrapped = wrappedProgram(args.map((word) => word.value));
    if (!wrapped) break;
    words = programWords(wrapped, args, suppliedWord);
    compacts &&= wrapped.compact;
  }
  return words === typed ? undefined : { typed, real: { ...command, words, invocations: [] }, compacts };
}

/** Edits that take off an `rtk` typed by the model wherever it would hide a command from a rule or corrupt a pipe. */
export async function takeRtkOff(pending: PendingCommand): Promise<Edit[]> {
  const { line } = pending;
  const edits: Edit[] = [];
  const betterRoute = pending.route === "shell" || pending.route === "after";
  let wantsRaw = false;
  for (const command of line.commands) {
    const found = typedRtkOf(command);
    if (!found || found.typed.some(({ start, end, text }) => line.text.slice(start, end) !== text)) continue;
    const { real, compacts } = found;
    const argv = valuesOf(real);
    const call = readArgv(argv);
    const corrupts = compacts && !command.reachesModel;
    // The better route compacts it anyway, and the agent then also applies rules that rtk cannot see.
    const redundant = betterRoute && compacts && selectRule(call, pending.config);
    const spellings = [...spellingsOf(real), ...(argv[1] === "-c" ? argv.slice(2, 3) : [])];
    if (corrupts || redundant || mayDestroy(call) || firstMatch((await pending.settings()).rules, spellings)) {
      edits.push(...removal(found, line.text));
      wantsRaw ||= !compacts && selectRule(call, pending.config) !== undefined;
    }
  }
  // As a command of its own, because a prefix could hide the command from a rule again.
  return wantsRaw && betterRoute ? [insertAt(0, "RTK_DISABLED=1; "), ...edits] : edits;
}

/** Word by word, because a redirection may stand between them. */
function removal({ typed, real }: TypedRtk, line: string): Edit[] {
  const supplied = real.words.flatMap(({ start, text }) => (start === NO_PLACE ? `${text} ` : [])).join("");
  const kept = new Set(real.words);
  return typed
    .filter((word) => !kept.has(word))
    .map(({ start, end }, index) => ({
      start,
      end: end + (line[end] === " " ? 1 : 0),
      text: index === 0 ? supplied : "",
    }));
}

/** Edits that give a typed `rtk`, such as a recall line's, its full path where the agent's shell may not find it. */
export async function spellOutRtk(pending: PendingCommand): Promise<Edit[]> {
  const { line } = pending;
  if (!pending.ownPath || line.defined.has("rtk")) return [];
  const edits: Edit[] = [];
  for (const command of line.commands) {
    const index = pastWrappers(readArgv(valuesOf(command)));
    const word = command.words[index];
    if (word?.text !== "rtk" || line.text.slice(word.start, word.end) !== "rtk") continue;
    const text = pending.rtk.absolute;
    const spellings = spellingsOf(command, index).flatMap((typed) => [typed, text + typed.slice(word.text.length)]);
    if (!firstMatch((await pending.settings()).rules, spellings))
      edits.push({ start: word.start, end: word.end, text });
  }
  return edits;
}
