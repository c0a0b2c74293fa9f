import type { Call } from "../command/call.ts";
import { commandName } from "../command/call.ts";
import type { Tally } from "../compact/core/estimate.ts";
import type { Ledger } from "../compact/core/ledger.ts";
import { logError } from "../store/error-log.ts";
import { recordEvent, type Size } from "../store/statistics.ts";

export interface FinishedRun {
  call: Call;
  cwd: string;
  agent: string | undefined;
  exit: number | undefined;
  durationMs: number;
  /** The rule, and a ledger for each stream that was compacted. */
  compaction?: { rule: string; ledgers: readonly Ledger[] } | undefined;
}

export function recordRun({ call, cwd, agent, exit, durationMs, compaction }: FinishedRun): void {
  for (const { filterError } of compaction?.ledgers ?? [])
    if (filterError) logError("filtering", filterError, compaction?.rule);
  recordEvent({
    kind: "run",
    time: Date.now(),
    duration: Math.round(durationMs),
    name: commandName(call),
    fingerprint: Bun.hash.crc32(call.args.join("\0")) & 0xffff,
    folder: cwd,
    agent,
    failed: exit !== 0,
    compaction: compaction && { rule: compaction.rule, ...sizesOf(compaction.ledgers) },
  });
}

export function sizesOf(ledgers: readonly Ledger[]): { raw: Size; shown: Size; recallIds: string[] } {
  const sum = (tallies: Tally[]): Size =>
    tallies.reduce<Size>(([bytes, tokens], tally) => [bytes + tally.bytes, tokens + tally.tokens], [0, 0]);
  const raw = sum(ledgers.map((ledger) => ledger.raw));
  const unchanged = ledgers.every((ledger) => ledger.raw.bytes === ledger.shown.bytes);
  const shown = unchanged ? raw : sum(ledgers.map((ledger) => ledger.shown));
  return { raw, shown, recallIds: ledgers.flatMap((ledger) => ledger.announcedId ?? []) };
}
