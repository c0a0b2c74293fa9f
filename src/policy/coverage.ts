import { baseName } from "../command/call.ts";
import { isHostile, pastWrappers, variablesOf } from "../command/launchers.ts";
import type { Line } from "../command/line.ts";
import { type Command, callOf, valuesOf } from "../command/line.ts";
import { behindPipe, isKnownBehindPipe, sourceOf } from "../compact/commands/pipelines.ts";
import { isNeverStored, selectForCommand, selectForLog } from "../compact/select.ts";
import type { Config } from "../config/config.ts";
import { mayDestroy } from "../undo/forms.ts";
import type { ShellCode } from "./sourced.ts";
import { showsWrapping } from "./visible.ts";

export type Coverage =
  | {
      covered: true;
      rule: string;
      /** The word that `rtk` goes before. */
      index: number;
      /** PATH changes on the way, so the bare name `rtk` might not resolve. */
      pathChanged: boolean;
      /** It shows a log that the line has just written, which its own words do not tell. */
      showsLog: boolean;
    }
  | { covered: false; rule: `skip.${string}` };

/** These would move rtk's store out of reach of `rtk recall`, or act on rtk's own runtime. */
const AFFECTS_RTK =
  /^(HOME|TMPDIR|XDG_(DATA|CONFIG)_HOME|BUN_(OPTIONS|BE_BUN|INSPECT\w*|JSC_\w+)|MIMALLOC_\w+|LD_PRELOAD|DYLD_\w+)$/;

/** Which commands of a line are compacted. The `rewrite` and `shell` routes both act on this. */
export function coverageOfLine(code: ShellCode, config: Config): Map<Command, Coverage> {
  const { line, firstUnread } = code;
  const coverages = new Map<Command, Coverage>();
  let obstacle: `skip.${string}` | undefined = showsWrapping(code) ? "skip.shell-would-notice" : undefined;
  if (isNeverStored(line, config)) obstacle = "skip.never-stored";
  for (const command of line.commands) {
    // Code that rtk could not read may define a function of any name.
    if (command === firstUnread) obstacle ??= "skip.own-function";
    const coverage = coverageOf(command, line, config);
    coverages.set(command, coverage.covered && obstacle ? { covered: false, rule: obstacle } : coverage);
  }
  return coverages;
}

/** Whether one command's output should be compacted, judged on the line's syntax alone. */
export function coverageOf(command: Command, line: Line, config: Config): Coverage {
  const argv = valuesOf(command);
  const call = callOf(command);
  const variables = [...line.variables, ...command.assigned, ...variablesOf(call)];
  const behindWrappers = pastWrappers(call);

  // The agent must see these under their own words.
  if (mayDestroy(call)) return { covered: false, rule: "skip.destructive" };
  if (variables.includes("RTK_DISABLED")) return { covered: false, rule: "skip.disabled" };
  if (command.background) return { covered: false, rule: "skip.background" };
  if (!command.reachesModel) return { covered: false, rule: "skip.not-for-the-model" };
  if (line.defined.has(argv[0] ?? "")) return { covered: false, rule: "skip.own-function" };
  if (variables.some((name) => AFFECTS_RTK.test(name))) return { covered: false, rule: "skip.environment" };
  // An unquoted expansion before the program could turn into any number of words.
  const certain = command.words
    .slice(0, behindWrappers + 1)
    .every(
      (word, at) =>
        word.literal ||
        /^\w+=/.test(word.text) ||
        (at === behindWrappers && baseName(word.value) === baseName(call.words[at] ?? "")),
    );
  const rule = certain ? ruleFor(command, line, config) : undefined;
  if (!rule) return { covered: false, rule: "skip.no-rule" };
  return {
    covered: true,
    rule,
    index: call.launchers.some(isHostile) ? 0 : behindWrappers,
    pathChanged: variables.includes("PATH"),
    showsLog: selectForLog(command, line, config) !== undefined,
  };
}

function ruleFor(command: Command, line: Line, config: Config): string | undefined {
  const source = sourceOf(command);
  if (!source || line.defined.has(source.words[0]?.value ?? "")) return undefined;
  const match = selectForLog(source, line, config) ?? selectForCommand(source, config);
  if (source === command) return match?.rule.id;
  if (!match || source.assigned.includes("RTK_DISABLED")) return undefined;
  return behindPipe(match, source, command) && isKnownBehindPipe(match, source, command) ? match.rule.id : undefined;
}
