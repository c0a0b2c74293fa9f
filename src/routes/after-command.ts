import type { AfterCommand, Answer, HookContext } from "../../protocols/protocol.ts";
import type { Line } from "../command/line.ts";
import { compactWhole } from "../compact/core/compactor.ts";
import { loadPlan } from "../compact/plan.ts";
import { selectForLine } from "../compact/select.ts";
import { commandEnded } from "../features/commands.ts";
import { recordRun } from "../run/statistics.ts";
import { StoredOutput, storeWhole } from "../store/outputs.ts";
import { readAgentsLine } from "./before-command.ts";
import { withWarnings } from "./notice.ts";
import { isWorthReplacing, mayReplace, writeAnswersFile } from "./replacement.ts";

const RECALL_LINE = /\] rtk recall \w+\n?$/;

/** The `after` route: compacts a finished command's output. */
export async function afterCommand(event: AfterCommand, context: HookContext): Promise<Answer | undefined> {
  const { agent, cwd, config } = context;
  const line = readAgentsLine(event.command, context, event.sessionId);
  const result = await compacted(event, line, context);
  const keepOutput = (): string | undefined => result?.recallId ?? storeWhole(event.output, config.outputs);
  await commandEnded({ command: event.command, cwd, agent, exit: event.exit, keepOutput });
  const answer = await withWarnings(result?.answer, event, line, context);
  writeAnswersFile(answer);
  return answer;
}

async function compacted(
  event: AfterCommand,
  line: Line,
  context: HookContext,
): Promise<{ answer: Answer | undefined; recallId: string | undefined } | undefined> {
  const { config } = context;
  const matches = selectForLine(line, config);
  const [first] = matches;
  if (!first || !(await mayReplace(event, context))) return undefined;

  // With a user's and a project's hook both installed, the second gets the first one's result.
  if (RECALL_LINE.test(event.output.slice(-200))) return undefined;

  const raw = Buffer.from(event.output);
  // These agents have cut a long output already, or will keep its end.
  const plan = { ...(await loadPlan(matches)), cutsToFit: false };
  const { bytes, ledger } = compactWhole(plan, new StoredOutput(config.outputs), raw, event.exit);
  const isWorthIt = isWorthReplacing(raw.length, bytes.length, context);
  const answer = isWorthIt ? event.answer(bytes.toString(), crypto.randomUUID()) : undefined;
  // A compacted text that the agent could not take saved nothing.
  const compaction = answer || bytes.length === raw.length ? { rule: first.rule.id, ledgers: [ledger] } : undefined;
  recordRun({ call: first.call, cwd: context.cwd, agent: context.agent, exit: event.exit, durationMs: 0, compaction });
  return { answer, recallId: ledger.announcedId };
}
