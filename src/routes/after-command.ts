import { dirname } from "node:path";
import type { AfterCommand, Answer, HookContext } from "../../protocols/protocol.ts";
import { readLine } from "../command/read.ts";
import { compactWhole } from "../compact/core/compactor.ts";
import { loadPlan } from "../compact/plan.ts";
import { selectForLine } from "../compact/select.ts";
import { isOn } from "../config/config.ts";
import { commandEnded } from "../features/commands.ts";
import { recordRun } from "../run/statistics.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../store/location.ts";
import { StoredOutput, storeWhole } from "../store/outputs.ts";
import { DAY_MS, pruneFiles } from "../store/retention.ts";
import { mkdirSync, writeFileSync } from "../system/fs.ts";
import { readAgentSettings } from "./agent-settings.ts";
import { withWarnings } from "./notice.ts";

const RECALL_LINE = /\] rtk recall \w+\n?$/;

/** The `after` route: compacts a finished command's output. */
export async function afterCommand(event: AfterCommand, context: HookContext): Promise<Answer | undefined> {
  const { agent, cwd, config } = context;
  const result = await compacted(event, context);
  const keepOutput = (): string | undefined => result?.recallId ?? storeWhole(event.output, config.outputs);
  await commandEnded({ command: event.command, cwd, agent, exit: event.exit, keepOutput });
  const answer = await withWarnings(result?.answer, event, context);
  if (answer?.file) {
    const folder = dirname(answer.file.path);
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    pruneFiles(folder, { maxAgeMs: DAY_MS, maxFiles: 100 });
    writeFileSync(answer.file.path, answer.file.text, { mode: OWNER_ONLY_FILE });
  }
  return answer;
}

async function compacted(
  event: AfterCommand,
  context: HookContext,
): Promise<{ answer: Answer | undefined; recallId: string | undefined } | undefined> {
  const { config, protocol } = context;
  const switchedOff = config.route === "rewrite" && protocol.capabilities.route === "rewrite";
  if (switchedOff || isOn(process.env.RTK_DISABLED)) return undefined;
  const matches = selectForLine(readLine(event.command), config);
  const [first] = matches;
  if (!first || (await readAgentSettings(context)).blocksAfterRoute) return undefined;

  // With a user's and a project's hook both installed, the second gets the first one's result.
  if (RECALL_LINE.test(event.output.slice(-200))) return undefined;

  const raw = Buffer.from(event.output);
  const { bytes, ledger } = compactWhole(await loadPlan(matches), new StoredOutput(config.outputs), raw, event.exit);
  const answer = bytes.length < raw.length ? event.answer(bytes.toString(), crypto.randomUUID()) : undefined;
  // A compacted text that the agent could not take saved nothing.
  const compaction = answer || bytes.length === raw.length ? { rule: first.rule.id, ledgers: [ledger] } : undefined;
  recordRun({ call: first.call, cwd: context.cwd, agent: context.agent, exit: event.exit, durationMs: 0, compaction });
  return { answer, recallId: ledger.announcedId };
}
