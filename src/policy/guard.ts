import type { AgentSettings, Decision, Ruling } from "../../protocols/decision.ts";
import { UNSEEN_RULE } from "../../protocols/rule-text.ts";
import { type Edit, splice } from "../command/splice.ts";
import { mayWrite } from "../undo/reading.ts";
import type { Findings, RuleMatch } from "./guard/check.ts";
import { mayMatchLine } from "./guard/concerns.ts";
import { denialText } from "./guard/match.ts";
import type { PendingCommand } from "./pending.ts";
import { withText } from "./pending.ts";
import { ruleForLine } from "./permissions.ts";

/** One rule's replacement may match another rule. Rules that have not settled by then feed each other. */
const MAX_REWRITES = 5;
/** A loop or a script may match one rule in many places. */
const MAX_MESSAGES = 8;

/** The guard's decision on a line, with `next` deciding on whatever it lets through. */
export async function guarded(
  pending: PendingCommand,
  next: (pending: PendingCommand) => Promise<Decision>,
): Promise<Decision> {
  const { allowed, matches, evidence } = await applyRules(pending);
  const command = allowed.line.text;
  const rulings = matches.map(({ rule, command }): Ruling => ({ rule, command }));
  const denial = matches.find(({ action }) => action === "deny");
  if (denial) return { action: "deny", reason: denialText(denial), rulings };

  const asked = matches.filter(({ action }) => action === "ask");
  const reason = noticeOf(asked);
  const consent =
    asked.length > 0 ? await pending.consentTo?.({ line: pending.line.text, reason, evidence: evidence() }) : undefined;
  const asks = asked.length > 0 && !consent?.isGiven;
  if (asks && !pending.canAsk) return { action: "deny", reason: consentText(reason, consent?.code), rulings };

  const decision = await next(asks ? withoutWrapping(allowed) : allowed);
  if (matches.length === 0 || decision.action === "deny") return decision;
  const changed = command !== pending.line.text;
  const warnings = noticeOf(matches.filter(({ action }) => action !== "ask"));
  const notice = warnings + (changed ? `\nThe command was changed to: ${command}` : "");
  const more = { ...(notice && { notice }), rulings: [...rulings, ...decision.rulings] };
  const outcome: Decision =
    decision.action === "pass" && changed ? { action: "rewrite", command, ...more } : { ...decision, ...more };
  const hint = consent?.code
    ? `\nThe user can let this line through for good with: rtk allow ${consent.code} --always`
    : "";
  return asks ? { ...outcome, action: "ask", reason: reason + hint } : outcome;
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
function consentText(reason: string, code: string | undefined): string {
  const way = code
    ? `Ask the user to run \`rtk allow ${code}\` in a terminal of their own (with --always, for good), and then run the same line again.`
    : "Ask the user, who can run the command themselves.";
  return `${reason}\nThis needs the user's consent, and rtk cannot ask for it here, so nothing was run. Do not try another way to the same effect. ${way}`;
}

/** The messages of the rules that matched, each once. */
export const noticeOf = (matches: readonly RuleMatch[]): string =>
  [...new Set(matches.map(({ rule, message }) => `rtk (${rule}): ${message}`))].slice(0, MAX_MESSAGES).join("\n");

type GuardInput = Pick<PendingCommand, "line" | "cwd" | "env" | "config" | "shellVariables" | "machine">;

export const matchesFor = async (input: GuardInput): Promise<RuleMatch[]> => (await findingsFor(input)).matches;

/** No built-in rule and no pack is about a line that only reads, so for most lines the guard is not even loaded. */
async function findingsFor({
  line,
  cwd,
  env,
  shellVariables = env,
  machine,
  config: { guard },
}: GuardInput): Promise<Findings> {
  if (!mayWrite(line) && !guard.rules.some((rule) => mayMatchLine(rule, line)))
    return { matches: [], evidence: () => "" };
  const { checkLine } = await import("./guard/check.ts");
  return checkLine(line, { cwd, env, shellVariables, guard, machine: await machine?.() });
}

/** A rewrite that cannot be made leaves the line as typed, and so only warns. */
async function applyRules(pending: PendingCommand): Promise<Findings & { allowed: PendingCommand }> {
  const typed = { allowed: pending, ...(await findingsFor(pending)) };
  let { allowed, matches, evidence } = typed;
  const all = [...matches];
  for (let round = 0; round <= MAX_REWRITES; round++) {
    const edit = matches.find((match) => match.edit);
    if (!edit || matches.some(({ action }) => action === "deny")) return { allowed, matches: all, evidence };
    if (!(await mayRewrite(allowed))) break;
    allowed = withText(allowed, splice(allowed.line.text, editsOf(matches.filter(({ rule }) => rule === edit.rule))));
    ({ matches, evidence } = await findingsFor(allowed));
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
