import type { Decision, Ruling } from "../../protocols/decision.ts";
import { type Edit, splice } from "../command/splice.ts";
import type { Verdict } from "./guard/judge.ts";
import { builtInsAreOn, denialText } from "./guard/objection.ts";
import { mayConcernBuiltIns } from "./guard/suspects.ts";
import type { PendingCommand } from "./pending.ts";
import { withText } from "./pending.ts";
import { ruleForLine } from "./permissions.ts";

/** One rule's replacement may match another rule. Rules that have not settled by then feed each other. */
const MAX_REWRITES = 5;

/** The guard's decision on a line, with `next` deciding on whatever it lets through. */
export async function guarded(
  pending: PendingCommand,
  next: (pending: PendingCommand) => Promise<Decision>,
): Promise<Decision> {
  const { allowed, verdicts } = await applyRules(pending);
  const command = allowed.line.text;
  const rulings = verdicts.map(({ rule, command }): Ruling => ({ rule, command }));
  const denial = verdicts.find(({ action }) => action === "deny");
  if (denial) return { action: "deny", reason: denialText(denial), rulings };

  const decision = await next(allowed);
  if (verdicts.length === 0 || decision.action === "deny") return decision;
  const changed = command !== pending.line.text;
  const notice = noticeOf(verdicts) + (changed ? `\nThe command was changed to: ${command}` : "");
  const more = { notice, rulings: [...rulings, ...decision.rulings] };
  return decision.action === "pass" && changed ? { action: "rewrite", command, ...more } : { ...decision, ...more };
}

/** The messages of the rules that matched, each once. */
export const noticeOf = (verdicts: readonly Verdict[]): string =>
  [...new Set(verdicts.map(({ rule, message }) => `rtk (${rule}): ${message}`))].join("\n");

export async function verdictsOn(pending: Pick<PendingCommand, "line" | "cwd" | "env" | "config">): Promise<Verdict[]> {
  const { line, cwd, env } = pending;
  const { guard } = pending.config;
  if (guard.rules.length === 0 && !(builtInsAreOn(env) && mayConcernBuiltIns(line.text, cwd))) return [];
  return (await import("./guard/judge.ts")).judgeLine(line, { cwd, env, guard });
}

/** A rewrite that cannot be made leaves the line as typed, and so only warns. */
async function applyRules(pending: PendingCommand): Promise<{ allowed: PendingCommand; verdicts: Verdict[] }> {
  const typed = { allowed: pending, verdicts: await verdictsOn(pending) };
  let { allowed, verdicts } = typed;
  const all = [...verdicts];
  for (let round = 0; round <= MAX_REWRITES; round++) {
    const edit = verdicts.find((verdict) => verdict.edit);
    if (!edit || verdicts.some(({ action }) => action === "deny")) return { allowed, verdicts: all };
    if (!(await mayRewrite(allowed))) break;
    allowed = withText(allowed, splice(allowed.line.text, editsOf(verdicts.filter(({ rule }) => rule === edit.rule))));
    verdicts = await verdictsOn(allowed);
    all.push(...verdicts);
  }
  return typed;
}

/** A command in a loop or a function is met many times, but stands in the line once. */
const editsOf = (verdicts: readonly Verdict[]): Edit[] => [
  ...new Map(verdicts.flatMap(({ edit }) => (edit ? [[edit.start, edit] as const] : []))).values(),
];

/** The agent judges the rewritten text, so a line that it might deny or ask about must reach it unchanged. */
async function mayRewrite(pending: PendingCommand): Promise<boolean> {
  const { line } = pending;
  if (!pending.canRewrite || line.problem) return false;
  const restrictions = (await pending.settings()).rules.filter(({ effect }) => effect !== "allow");
  // From each word on, so that a command behind `rtk` or `sudo` is held against the rules too.
  const commands = line.commands.flatMap((command) =>
    command.words.slice(0, 12).map((_, index) => ({ ...command, words: command.words.slice(index) })),
  );
  return !ruleForLine(restrictions, line.text, commands);
}
