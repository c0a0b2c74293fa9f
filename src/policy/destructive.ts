import { type Command, type Script, valuesOf, type Word } from "../command/script.ts";
import { baseName } from "../command/wrappers.ts";
import { quote } from "../system/quote.ts";
import type { RtkWords } from "../system/self.ts";
import { mayDestroy, readsNames, unexpandedArgv } from "../undo/forms.ts";
import { AFFECTS_RTK } from "./coverage.ts";
import type { Request } from "./request.ts";
import { FUNCTION_NAME } from "./shell-functions.ts";

/** The commands of a line that may destroy something, and that no `rtk save` in the line backs up yet. */
export function destructiveCommands(script: Script, mayExist?: (path: string) => boolean): Command[] {
  const moves = script.commands.some(({ words }) => /^(cd|pushd|popd)$/.test(words[0]?.value ?? ""));
  const announced: string[] = [];
  const intercepted = new Set<string>();
  return script.commands.filter((command) => {
    const texts = command.words.map(({ text }) => text);
    if (texts[1] === "save" && texts.slice(2, 4).includes("--")) {
      if (command.nested && texts[4] === '"$@"' && script.defined.has(texts[3] ?? "")) intercepted.add(texts[3] ?? "");
      announced.push(texts.slice(texts.indexOf("--") + 1).join(" "));
      return false;
    }
    if (!mayDestroy(unexpandedArgv(command), moves || command.nested ? undefined : mayExist)) return false;
    const at = announced.indexOf(textOf(wordsToSave(command)));
    if (at !== -1) announced.splice(at, 1);
    return at === -1 && !intercepted.has(command.words[texts[0] === "command" && command.nested ? 1 : 0]?.value ?? "");
  });
}

/** A command's words, after those of its `VAR=x` prefix that tell git where to work. */
export const wordsToSave = ({ prefix, words }: Command): Word[] => [
  ...prefix.filter(({ text }) => /^GIT_(DIR|WORK_TREE|INDEX_FILE)=/.test(text)),
  ...words,
];

export const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(" ");

/** Whether a shell function of the command's name would be called in its place. */
export function canIntercept(command: Command, script: Script): boolean {
  const name = command.words[0]?.literal ? command.words[0].value : "";
  // The function for `xargs` is a filter and no other is, which fits neither `xargs -a` nor `sudo xargs`.
  if ((baseName(name) === "xargs") !== readsNames(valuesOf(command))) return false;
  return FUNCTION_NAME.test(name) && !/^(command|builtin|exec|time)$/.test(name) && !script.defined.has(name);
}

/** `rtk save`, with the variables that would mislead it set back. Those of `callers` reach it through a function. */
export function saveCall(script: Script, callers: readonly Command[], rtk: RtkWords, env: Request["env"]): string {
  const changed = new Set([...script.variables, ...callers.flatMap(({ assigned }) => assigned)]);
  const pins = [...changed].flatMap((name) => (AFFECTS_RTK.test(name) ? `${name}=${quote(env[name] ?? "")} ` : []));
  return `${pins.join("")}${changed.has("PATH") || script.defined.has("rtk") ? rtk.absolute : rtk.usual} save`;
}

/** The body of a function that saves and then does `run`. For `xargs`, the save is a filter. */
export function savingBody(name: string, save: string, run: string): string {
  return baseName(name) === "xargs"
    ? `(set -o pipefail; ${save} -- ${name} "$@" | ${run})`
    : `${save} -- ${name} "$@" && ${run}`;
}
