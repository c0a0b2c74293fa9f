import { AGENTS } from "../../protocols/agents.ts";
import { readArgv } from "../command/launchers.ts";
import type { Ledger } from "../compact/core/ledger.ts";
import type { Compaction, Outcome } from "../run/runner.ts";
import { statusOf } from "../run/spawn.ts";
import { recordRun } from "../run/statistics.ts";
import { logError, swallow } from "../store/error-log.ts";
import { codeOf } from "../system/errors.ts";
import type { EndedCommand } from "./feature.ts";
import { FEATURES } from "./registry.ts";
import { featuresOn } from "./switches.ts";

/** Tells the features that watch commands of one that has ended. */
export async function commandEnded(ended: EndedCommand): Promise<void> {
  for (const name of featuresOn(ended.cwd, ended.agent))
    await FEATURES.get(name)?.commandEnded?.(ended).catch(swallow("running a feature", name));
}

/** Tells the statistics and the features of a program that rtk has run. */
export async function programEnded(
  argv: readonly string[],
  { child, ledgers }: Outcome,
  compaction: Compaction | undefined,
): Promise<void> {
  try {
    const ended = { cwd: process.cwd(), agent: callingAgent(), exit: statusOf(child) };
    recordRun({
      call: readArgv(argv),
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

/** Tells the statistics of output that came from a shell function. Its status is not known here. */
export function outputFiltered({ match: { call, rule } }: Compaction, ledger: Ledger): void {
  const compaction = { rule: rule.id, ledgers: [ledger] };
  recordRun({ call, cwd: process.cwd(), agent: callingAgent(), exit: 0, durationMs: performance.now(), compaction });
}

export const callingAgent = (): string | undefined =>
  [...AGENTS].find(([, { shellVariable }]) => shellVariable && process.env[shellVariable])?.[0];
