import { posix } from "node:path";
import { baseName } from "../../command/call.ts";
import { readArgv } from "../../command/launchers.ts";
import type { Line } from "../../command/line.ts";
import { isCutShort } from "../../command/line.ts";
import { plain, UNKNOWN } from "../../command/marks.ts";
import { MAX_COMMAND_LENGTH } from "../../command/read.ts";
import type { Edit } from "../../command/splice.ts";
import type { Variables } from "../../command/trace/scope.ts";
import type { GuardConfig, GuardRule } from "../../config/guard.ts";
import { matchesWildcards } from "../../system/wildcards.ts";
import { deletionDenials } from "./deletion.ts";
import { diskDenials } from "./disks.ts";
import type { CheckedCall } from "./match.ts";
import { builtInsAreOn, type Denial, denialText } from "./match.ts";
import { namesDestruction, withoutQuoting } from "./quick-check.ts";
import { commandsOf, editFor, matchRule } from "./rules.ts";

export interface GuardContext {
  cwd: string;
  /** The hook's own environment, which the model cannot change. */
  env: Variables;
  guard: GuardConfig;
}

export interface RuleMatch {
  rule: string;
  message: string;
  action: GuardRule["action"];
  /** The command that it is about, as it would run. */
  command: string;
  /** For a rewrite that can be made. */
  edit?: Edit | undefined;
}

const UNINSPECTABLE: Denial = {
  rule: "guard.uninspectable",
  message: `It nests too deeply or is too long (over ${MAX_COMMAND_LENGTH} characters) to be checked, and it names something destructive. Split it into simpler commands.`,
};

/** What the built-in rules and the given ones say about a shell line, in the order in which it would run. */
export function checkLine(line: Line, rules: readonly GuardRule[], context: GuardContext): RuleMatch[] {
  const matches = line.invocations.flatMap((invocation): RuleMatch[] => {
    const { words, writes } = invocation;
    const about = (): string => plain(words.join(" ") || `> ${writes.join(" ")}`).replaceAll(UNKNOWN, "…");
    const builtIn = builtInDenials(invocation, context);
    const matching = rules.filter((rule) => matchRule(rule, invocation));
    return [
      ...builtIn.map((denial): RuleMatch => ({ ...denial, action: "deny", command: about() })),
      ...matching.map((rule): RuleMatch => {
        const edit = rule.action === "rewrite" ? editFor(rule, invocation, line.text) : undefined;
        const message = rule.safer ? `${rule.message} Safer: ${rule.safer}` : rule.message;
        return { rule: rule.id, message, action: rule.action, command: about(), edit };
      }),
    ];
  });
  if (
    isCutShort(line) &&
    isEnabled(UNINSPECTABLE, context) &&
    (namesDestruction(line.text) || namesStoppedCommand(line.text, rules))
  ) {
    matches.push({ ...UNINSPECTABLE, action: "deny", command: line.text.slice(0, 80) });
  }
  return matches;
}

/** For `rtk save`, which sees the real arguments: why the built-in rules refuse them, if they do. */
export function refusalOf(argv: readonly string[], context: GuardContext): string | undefined {
  const invocation = { ...readArgv(argv), cwd: context.cwd, writes: [], remote: false };
  const [denial] = builtInDenials(invocation, context);
  return denial && denialText(denial);
}

function builtInDenials(invocation: CheckedCall, context: GuardContext): Denial[] {
  const { HOME } = context.env;
  const denials = [...deletionDenials(invocation, HOME && posix.resolve("/", HOME)), ...diskDenials(invocation)];
  return denials.filter((denial) => isEnabled(denial, context));
}

const isEnabled = ({ rule }: Denial, { env, guard }: GuardContext): boolean =>
  builtInsAreOn(env) && !guard.disabled.includes(rule);

/** Whether the words of some deny or ask rule all stand in the text, in any order. */
function namesStoppedCommand(line: string, rules: readonly GuardRule[]): boolean {
  const words = [...new Set(withoutQuoting(line).split(/[\s;&|()<>`]+/))].flatMap((word) => [word, baseName(word)]);
  const occurs = (pattern: string): boolean => words.some((word) => matchesWildcards(pattern, word));
  return rules
    .filter(({ action }) => action === "deny" || action === "ask")
    .flatMap(commandsOf)
    .some((command) => command.every((alternatives) => alternatives.some(occurs)));
}
