import { AGENTS } from "../agents.ts";
import { NPX } from "../cli/habits.ts";
import { programWords, type WrappedProgram } from "../cli/names.ts";
import { isOn } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { commandEnded } from "../features/commands.ts";
import { callsIn, ruleNamed } from "../filters/commands/match.ts";
import { selectForRun } from "../filters/select.ts";
import { toCall } from "../shell/wrappers.ts";
import { recordRun } from "../stats/record.ts";
import { logError } from "../store/error-log.ts";
import { codeOf, UserError } from "../system/errors.ts";
import { type Compaction, type Outcome, runProgram } from "./runner.ts";
import { exitLike, StartError, statusOf } from "./spawn.ts";

/** `rtk <program>`, `rtk run` and `rtk proxy`: runs the program and ends as it did. */
export async function runWrapped(args: readonly string[], wrapped: WrappedProgram): Promise<never> {
  const words = programWords(wrapped, args, String);
  const needlessNpx = wrapped.lead[0] === NPX[0] && Bun.which(words[NPX.length] ?? "") !== null;
  const argv = needlessNpx ? words.slice(NPX.length) : words;
  const compaction =
    wrapped.compact && !isOn(process.env.RTK_DISABLED) ? await chooseCompaction(argv, wrapped.rule) : undefined;
  try {
    const outcome = await runProgram(argv, compaction);
    await record(argv, outcome, compaction);
    exitLike(outcome.child);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const mistyped = error.status === 127 && !compaction?.match.rule.programs.length && args[0] === argv[0];
    const hint = mistyped ? await (await import("../cli/program.ts")).suggestionFor(argv[0] ?? "") : "";
    console.error(`rtk: ${error.message}${hint}`);
    process.exit(error.status);
  }
}

export async function chooseCompaction(argv: readonly string[], ruleId?: string): Promise<Compaction | undefined> {
  try {
    const config = await loadConfig(process.cwd());
    const rule = ruleId === undefined ? undefined : ruleNamed(ruleId);
    const match = rule ? { rule, call: toCall(argv) } : selectForRun(argv, config);
    return match && { match, config };
  } catch (error) {
    // A broken config must not stop the command.
    logError(error instanceof UserError ? "reading the config" : "choosing a filter", error);
    return undefined;
  }
}

export async function record(
  argv: readonly string[],
  { child, ledgers }: Outcome,
  compaction: Compaction | undefined,
): Promise<void> {
  try {
    const agent = [...AGENTS].find(([, { shellVariable }]) => shellVariable && process.env[shellVariable])?.[0];
    const ended = { cwd: process.cwd(), agent, exit: statusOf(child) };
    recordRun({
      call: callsIn(argv).at(-1) ?? toCall(argv),
      ...ended,
      durationMs: performance.now(),
      compaction: compaction && { rule: compaction.match.rule.id, ledgers },
    });
    const fullest = ledgers.toSorted((a, b) => b.raw.bytes - a.raw.bytes)[0];
    await commandEnded({ ...ended, command: argv, keepOutput: () => fullest?.keep() });
  } catch (error) {
    // The command may have deleted the folder that it ran in; its status still counts.
    if (codeOf(error) !== "ENOENT") logError("recording statistics", error);
  }
}
