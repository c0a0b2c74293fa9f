import type { AgentSettings, Decision, Ruling } from "../../protocols/decision.ts";
import { UNSEEN_RULE } from "../../protocols/rule-text.ts";
import { readLine } from "../command/read.ts";
import { type Edit, splice } from "../command/splice.ts";
import type { RuleMatch } from "./guard/check.ts";
import { builtInsAreOn, denialText } from "./guard/match.ts";
import { rulesFor } from "./guard/packs.ts";
import { mayConcernBuiltIns } from "./guard/quick-check.ts";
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
  const { allowed, matches } = await applyRules(pending);
  const command = allowed.line.text;
  const rulings = matches.map(({ rule, command }): Ruling => ({ rule, command }));
  const denial = matches.find(({ action }) => action === "deny");
  if (denial) return { action: "deny", reason: denialText(denial), rulings };

  const questions = matches.filter(({ action }) => action === "ask");
  if (questions.length > 0 && !pending.canAsk) return { action: "deny", reason: consentText(questions), rulings };

  const decision = await next(questions.length > 0 ? withoutWrapping(allowed) : allowed);
  if (matches.length === 0 || decision.action === "deny") return decision;
  const changed = command !== pending.line.text;
  const warnings = noticeOf(matches.filter(({ action }) => action !== "ask"));
  const notice = warnings + (changed ? `\nThe command was changed to: ${command}` : "");
  const more = { ...(notice && { notice }), rulings: [...rulings, ...decision.rulings] };
  const outcome: Decision =
    decision.action === "pass" && changed ? { action: "rewrite", command, ...more } : { ...decision, ...more };
  return questions.length > 0 ? { ...outcome, action: "ask", reason: noticeOf(questions) } : outcome;
}

/** An `rtk` before a command could hide it from a deny rule given as a flag, and a question must not outrank that rule. */
function withoutWrapping(pending: PendingCommand): PendingCommand {
  const settings = async (): Promise<AgentSettings> => {
    const own = await pending.settings();
    return { ...own, rules: [...own.rules, UNSEEN_RULE] };
  };
  return { ...pending, settings };
}

/** For the model, where the agent cannot ask. */
const consentText = (questions: readonly RuleMatch[]): string =>
  `${noticeOf(questions)}\nThis needs the user's consent, and rtk cannot ask for it here, so nothing was run. Do not try another way to the same effect. Ask the user, who can run the command themselves.`;

/** The messages of the rules that matched, each once. */
export const noticeOf = (matches: readonly RuleMatch[]): string =>
  [...new Set(matches.map(({ rule, message }) => `rtk (${rule}): ${message}`))].join("\n");

type GuardInput = Pick<PendingCommand, "line" | "cwd" | "env" | "config">;

export async function matchesFor(input: GuardInput): Promise<RuleMatch[]> {
  const { line, cwd, config } = input;
  const matches = await matchesAsRead(input);
  const mayAsk = config.guard.packs.length > 0 || config.guard.rules.some(({ action }) => action === "ask");
  if (!line.losesWord || !mayAsk) return matches;
  // The shell may have a variable that the hook lacks. Without its word, `ssh $HOST dropdb` is a login to "dropdb".
  const ifSet = await matchesAsRead({ ...input, line: readLine(line.text, cwd) });
  return [
    ...matches,
    ...ifSet.filter(({ action, rule }) => action === "ask" && !matches.some((match) => match.rule === rule)),
  ];
}

async function matchesAsRead(pending: GuardInput): Promise<RuleMatch[]> {
  const { line, cwd, env } = pending;
  const { guard } = pending.config;
  const rules = await rulesFor(line, guard);
  if (rules.length === 0 && !(builtInsAreOn(env) && mayConcernBuiltIns(line.text, cwd))) return [];
  return (await import("./guard/check.ts")).checkLine(line, rules, { cwd, env, guard });
}

/** A rewrite that cannot be made leaves the line as typed, and so only warns. */
async function applyRules(pending: PendingCommand): Promise<{ allowed: PendingCommand; matches: RuleMatch[] }> {
  const typed = { allowed: pending, matches: await matchesFor(pending) };
  let { allowed, matches } = typed;
  const all = [...matches];
  for (let round = 0; round <= MAX_REWRITES; round++) {
    const edit = matches.find((match) => match.edit);
    if (!edit || matches.some(({ action }) => action === "deny")) return { allowed, matches: all };
    if (!(await mayRewrite(allowed))) break;
    allowed = withText(allowed, splice(allowed.line.text, editsOf(matches.filter(({ rule }) => rule === edit.rule))));
    matches = await matchesFor(allowed);
    all.push(...matches);
  }
  return typed;
}

/** A command in a loop or a function is met many times, but stands in the line once. */
const editsOf = (matches: readonly RuleMatch[]): Edit[] => [
  ...new Map(matches.flatMap(({ edit }) => (edit ? [[edit.start, edit] as const] : []))).values(),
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
