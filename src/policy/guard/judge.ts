import { posix } from "node:path";
import { readArgv } from "../../command/launchers.ts";
import type { Line } from "../../command/line.ts";
import { isCutShort } from "../../command/line.ts";
import { plain, UNKNOWN } from "../../command/marks.ts";
import { MAX_COMMAND_LENGTH } from "../../command/read.ts";
import type { Edit } from "../../command/splice.ts";
import type { Variables } from "../../command/trace/scope.ts";
import type { GuardConfig, UserRule } from "../../config/guard.ts";
import { deletionObjections } from "./deletion.ts";
import { diskObjections } from "./disks.ts";
import type { Judged } from "./objection.ts";
import { builtInsAreOn, denialText, type Objection } from "./objection.ts";
import { namesDestruction, withoutQuoting } from "./suspects.ts";
import { editFor, matchRule } from "./user-rules.ts";

export interface Circumstances {
  cwd: string;
  /** The hook's own environment, which the model cannot change. */
  env: Variables;
  guard: GuardConfig;
}

export interface Verdict extends Objection {
  action: UserRule["action"];
  /** The command that it is about, as it would run. */
  command: string;
  /** For a rewrite that can be made. */
  edit?: Edit | undefined;
}

const UNINSPECTABLE: Objection = {
  rule: "guard.uninspectable",
  message: `It nests too deeply or is too long (over ${MAX_COMMAND_LENGTH} characters) to be checked, and it names something destructive. Split it into simpler commands.`,
};

/** What the built-in rules and the user's rules say about a shell line, in the order in which it would run. */
export function judgeLine(line: Line, circumstances: Circumstances): Verdict[] {
  const { guard } = circumstances;
  const verdicts = line.invocations.flatMap((invocation): Verdict[] => {
    const { words, writes } = invocation;
    const about = (): string => plain(words.join(" ") || `> ${writes.join(" ")}`).replaceAll(UNKNOWN, "…");
    const builtIn = builtInObjections(invocation, circumstances);
    const rules = guard.rules.filter((rule) => matchRule(rule, invocation));
    return [
      ...builtIn.map((objection): Verdict => ({ ...objection, action: "deny", command: about() })),
      ...rules.map((rule): Verdict => {
        const edit = rule.action === "rewrite" ? editFor(rule, invocation, line.text) : undefined;
        return { rule: `user.${rule.id}`, message: rule.message, action: rule.action, command: about(), edit };
      }),
    ];
  });
  if (
    isCutShort(line) &&
    isEnabled(UNINSPECTABLE, circumstances) &&
    (namesDestruction(line.text) || namesDenied(line.text, guard))
  ) {
    verdicts.push({ ...UNINSPECTABLE, action: "deny", command: line.text.slice(0, 80) });
  }
  return verdicts;
}

/** For `rtk save`, which sees the real arguments: why the built-in rules refuse them, if they do. */
export function refusalOf(argv: readonly string[], circumstances: Circumstances): string | undefined {
  const invocation = { ...readArgv(argv), cwd: circumstances.cwd, writes: [], remote: false };
  const [objection] = builtInObjections(invocation, circumstances);
  return objection && denialText(objection);
}

function builtInObjections(invocation: Judged, circumstances: Circumstances): Objection[] {
  const { HOME } = circumstances.env;
  const objections = [
    ...deletionObjections(invocation, HOME && posix.resolve("/", HOME)),
    ...diskObjections(invocation),
  ];
  return objections.filter((objection) => isEnabled(objection, circumstances));
}

const isEnabled = ({ rule }: Objection, { env, guard }: Circumstances): boolean =>
  builtInsAreOn(env) && !guard.disabled.includes(rule);

/** Whether every word of some deny or ask rule stands somewhere in the text. */
function namesDenied(line: string, { rules }: GuardConfig): boolean {
  const text = withoutQuoting(line);
  const occurs = (pattern: string): boolean => pattern.split("*").every((piece) => text.includes(piece));
  return rules.some(
    ({ action, match }) => (action === "deny" || action === "ask") && match.every((words) => words.some(occurs)),
  );
}
