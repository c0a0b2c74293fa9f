import { posix } from "node:path";
import { MAX_COMMAND_LENGTH } from "../../command/parse.ts";
import type { Edit } from "../../command/splice.ts";
import { plain, UNKNOWN } from "../../command/trace/marks.ts";
import type { Variables } from "../../command/trace/scope.ts";
import { type Run, traceLine } from "../../command/trace/trace.ts";
import type { GuardConfig, UserRule } from "../../config/guard.ts";
import { deletionObjections } from "./deletion.ts";
import { diskObjections } from "./disks.ts";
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
export function judgeLine(line: string, circumstances: Circumstances): Verdict[] {
  const { cwd, env, guard } = circumstances;
  const { runs, complete } = traceLine(line, cwd, env);
  const verdicts = runs.flatMap((run): Verdict[] => {
    const about = (): string => plain(run.argv.join(" ") || `> ${run.writes.join(" ")}`).replaceAll(UNKNOWN, "…");
    const builtIn = builtInObjections(run, circumstances);
    const rules = guard.rules.filter((rule) => matchRule(rule, run));
    return [
      ...builtIn.map((objection): Verdict => ({ ...objection, action: "deny", command: about() })),
      ...rules.map((rule): Verdict => {
        const edit = rule.action === "rewrite" ? editFor(rule, run, line) : undefined;
        return { rule: `user.${rule.id}`, message: rule.message, action: rule.action, command: about(), edit };
      }),
    ];
  });
  if (!complete && isEnabled(UNINSPECTABLE, circumstances) && (namesDestruction(line) || namesDenied(line, guard))) {
    verdicts.push({ ...UNINSPECTABLE, action: "deny", command: line.slice(0, 80) });
  }
  return verdicts;
}

/** For `rtk save`, which sees the real arguments: why the built-in rules refuse them, if they do. */
export function refusalOf(argv: readonly string[], circumstances: Circumstances): string | undefined {
  const [objection] = builtInObjections(
    { argv: [...argv], cwd: circumstances.cwd, writes: [], spans: [] },
    circumstances,
  );
  return objection && denialText(objection);
}

function builtInObjections(run: Run, circumstances: Circumstances): Objection[] {
  const { HOME } = circumstances.env;
  const objections = [...deletionObjections(run, HOME && posix.resolve("/", HOME)), ...diskObjections(run)];
  return objections.filter((objection) => isEnabled(objection, circumstances));
}

const isEnabled = ({ rule }: Objection, { env, guard }: Circumstances): boolean =>
  builtInsAreOn(env) && !guard.disabled.includes(rule);

/** Whether every word of some deny rule stands somewhere in the text. */
function namesDenied(line: string, { rules }: GuardConfig): boolean {
  const text = withoutQuoting(line);
  const occurs = (pattern: string): boolean => pattern.split("*").every((piece) => text.includes(piece));
  return rules.some(({ action, match }) => action === "deny" && match.every((words) => words.some(occurs)));
}
