import type { Decision } from "../../protocols/decision.ts";
import { parseScript } from "../command/parse.ts";
import type { Command, Script } from "../command/script.ts";
import { valuesOf } from "../command/script.ts";
import { type Edit, insertAt, splice } from "../command/splice.ts";
import type { RtkWords } from "../system/self.ts";
import { readsNames } from "../undo/forms.ts";
import { canIntercept, destructiveCommands, saveCall, savingBody, textOf, wordsToSave } from "./destructive.ts";
import { builtInsAreOn } from "./guard/objection.ts";
import type { Request } from "./request.ts";
import { modelScript, wouldNoticeFunctions } from "./shell-functions.ts";

/** Expansions that run something, change something, or give another value after a step has run. */
const UNREPEATABLE = /\$[([]|`|^[<>=]\(|\$\{?(\?|_\b|S?RANDOM|PIPESTATUS|BASHPID|EPOCH|SECONDS)|\$\{[^}]*(=|\+\+|--)/;

/** Adds `rtk save` to whatever the decided line would destroy. The agent's own words all stay. */
export function withBackups(decision: Decision, typed: Script, request: Request): Decision {
  if (decision.action === "deny" || !builtInsAreOn(request.env)) return decision;
  const line = decision.action === "rewrite" ? decision.command : request.command;
  const script = decision.action === "rewrite" ? parseScript(line) : typed;
  if (typeof script === "string") return decision;
  const commands = destructiveCommands(script, request.mayExist);
  if (commands.length === 0) return decision;
  if (!request.canRewrite || !request.takesSaveStep) return { ...decision, backUp: true };

  const leftToShell = request.route === "shell" && !script.commands.some(wouldNoticeFunctions);
  const open = commands.filter((command) => !(leftToShell && canIntercept(command, script)));
  const edits = editsFor(open, line, script, request);
  if (edits.length === 0) return decision;
  return { action: "rewrite", command: splice(line, edits), rulings: decision.rulings };
}

function editsFor(commands: readonly Command[], line: string, script: Script, request: Request): Edit[] {
  const { rtk, env, asksAboutGroups = false } = request;
  const exitsOnError = script.commands.some((command) => /^set .*-(\w*e|o errexit)/.test(valuesOf(command).join(" ")));
  const needsFunction = (command: Command): boolean => !takesStep(command, line) || (exitsOnError && asksAboutGroups);
  const names = new Set(commands.filter((one) => needsFunction(one) && canIntercept(one, script)).map(nameOf));
  const inFunction = saveCall(script, commands, rtk, env);
  const functions = [...names].map((name) =>
    insertAt(0, `function ${name} { ${savingBody(name, inFunction, `command ${name} "$@"`)}; }; `),
  );
  const style = { save: saveCall(script, [], rtk, env), exitsOnError, asksAboutGroups };
  const steps = commands
    .filter((command) => !(names.has(nameOf(command)) && canIntercept(command, script)) && takesStep(command, line))
    .flatMap((command) => stepFor(command, line, style));
  return [...functions, ...steps];
}

/** Whether the command's words can simply be said twice. If not, a function gets them once they are expanded. */
function takesStep(command: Command, line: string): boolean {
  const repeatable = wordsToSave(command).every(
    ({ text, literal, start, end }) => line.slice(start, end) === text && (literal || !UNREPEATABLE.test(text)),
  );
  if (!repeatable || !command.pipeline) return false;
  if (!readsNames(valuesOf(command))) return true;
  return command.upstream.length > 0 && !command.redirectsInput && !/PIPESTATUS/i.test(line);
}

interface Style {
  save: string;
  exitsOnError: boolean;
  asksAboutGroups: boolean;
}

function stepFor(command: Command, line: string, { save, exitsOnError, asksAboutGroups }: Style): Edit[] {
  const { start, end, pipeline = { start, negated: false, after: undefined } } = command;
  const words = textOf(wordsToSave(command));
  const step = `${save} -- ${words}`;
  if (readsNames(valuesOf(command))) return [insertAt(start, `${step} | `)];
  // A pipeline's stages start together, so the step can stand before all of them.
  const before = [insertAt(pipeline.start, `${step} && `)];
  const inverted = pipeline.negated || pipeline.after === "||";
  if (asksAboutGroups)
    return inverted && pipeline.after !== "&&"
      ? [insertAt(pipeline.start, `${save} --invert -- ${words} || `)]
      : before;
  // `set -e` heeds a subshell's failure, but not that of a step before `&&`. Two parentheses would be arithmetic.
  if (exitsOnError) return [insertAt(start, `${line[start - 1] === "(" ? " " : ""}(${step} && `), insertAt(end, ")")];
  return inverted ? [insertAt(start, `{ ${step} && `), insertAt(end, "; }")] : before;
}

/** The `shell` route: the names whose functions must save first, and how they call `rtk save`. */
export function savesInShell(shellLine: string, rtk: RtkWords, env: Request["env"]): Saves | undefined {
  const { script, complete } = modelScript(shellLine);
  if (!script || !builtInsAreOn(env) || script.commands.some(wouldNoticeFunctions)) return undefined;
  const commands = destructiveCommands(script).filter((command) => canIntercept(command, script));
  const names = new Set([...commands.map(nameOf), ...(complete ? [] : ["rm", "mv", "cp", "find", "git"])]);
  return { names: [...names], call: saveCall(script, commands, { ...rtk, usual: rtk.absolute }, env) };
}

export interface Saves {
  names: string[];
  call: string;
}

const nameOf = (command: Command): string => command.words[0]?.value ?? "";
