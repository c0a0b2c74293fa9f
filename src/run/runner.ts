import { toCall } from "../command/call.ts";
import { readArgv } from "../command/launchers.ts";
import type { WrappedProgram } from "../command/rtk-arguments.ts";
import { isRelay } from "../compact/commands/kinds.ts";
import type { Match } from "../compact/commands/match.ts";
import { ruleNamed } from "../compact/commands/match.ts";
import type { Ledger } from "../compact/core/ledger.ts";
import { loadPlan } from "../compact/plan.ts";
import { selectForRun, selectRule } from "../compact/select.ts";
import type { Config } from "../config/config.ts";
import { compactionIsOff } from "../config/load.ts";
import { logError } from "../store/error-log.ts";
import { StoredOutput } from "../store/outputs.ts";
import { closeSync, fstatSync } from "../system/fs.ts";
import { inheritedDescriptors } from "./inherited.ts";
import { openPipe, type Pipe, poll, READABLE } from "./libc.ts";
import { OutputStream, READ_BYTES } from "./output-stream.ts";
import { onSignals, SignalRelay } from "./signals.ts";
import { type ChildProcess, type Descriptor, hasEnded, ignoredSignals, startChild, statusOf } from "./spawn.ts";

export interface Compaction {
  match: Match;
  config: Config;
}

export interface Outcome {
  child: ChildProcess;
  /** One for each stream that was compacted. */
  ledgers: Ledger[];
}

const POLL_MS = 25;
/** How long helpers that outlive the child, such as a `tee`, may go on writing before rtk returns. */
const GRACE_MS = 100;
/** The most that a pipe can hold, and so the most that an ended child can have left in it. */
const PIPE_CAPACITY = 1 << 20;

/** Runs a program to its end. Without `compaction` it writes straight to rtk's own descriptors. */
export async function runProgram(argv: readonly string[], compaction?: Compaction): Promise<Outcome> {
  const inherited = inheritedDescriptors();
  const stdio = Array.from({ length: Math.max(2, ...inherited) + 1 }, (_, fd): Descriptor => {
    return fd <= 2 ? "inherit" : inherited.includes(fd) ? fd : "ignore";
  });
  const pipes = compaction ? redirectOutput(stdio) : new Map<number, Pipe>();
  const streams: OutputStream[] = [];
  const ignored = ignoredSignals();
  const relay = new SignalRelay();
  let child: ChildProcess | undefined;
  try {
    onSignals(ignored, (signal) => {
      if (child) relay.passOn(signal, child);
      for (const stream of streams) stream.prepareToBeKilled();
    });
    child = startChild(argv, stdio, ignored);
    if (compaction) {
      const plan = await loadPlan([compaction.match]);
      for (const [target, pipe] of pipes) {
        closeSync(pipe.write);
        streams.push(new OutputStream(pipe.read, target, plan, new StoredOutput(compaction.config.outputs)));
      }
      await pump(streams, child);
    }
    await child.exited;
    for (const stream of streams) stream.end(statusOf(child));
    return { child, ledgers: streams.map(({ compactor }) => compactor.ledger) };
  } finally {
    await relay.close();
  }
}

/** Compacts stdin as it arrives from a program that the shell runs itself. Signals are for that program to act on. */
export async function compactInput({ match, config }: Compaction): Promise<Ledger> {
  const stream = new OutputStream(0, 1, await loadPlan([match]), new StoredOutput(config.outputs));
  onSignals(ignoredSignals(), () => stream.prepareToBeKilled());
  await pump([stream]);
  stream.end();
  return stream.compactor.ledger;
}

/** Points the child's output at new pipes, and gives each pipe under the descriptor that it stands in for. */
function redirectOutput(stdio: Descriptor[]): Map<number, Pipe> {
  const pipes = new Map<number, Pipe>();
  const [stdout, stderr] = [fstatSync(1), fstatSync(2)];
  // Streams that the caller merged share one pipe, which keeps their order.
  const merged = stdout.dev === stderr.dev && stdout.ino === stderr.ino;
  // A stderr sent to a file of its own is not the model's copy.
  for (const target of merged || stderr.isFile() ? [1] : [1, 2]) {
    const pipe = openPipe();
    if (!pipe) continue;
    pipes.set(target, pipe);
    stdio[target] = pipe.write;
    if (merged) stdio[2] = pipe.write;
  }
  return pipes;
}

async function pump(streams: readonly OutputStream[], child?: ChildProcess): Promise<void> {
  let endedAt: number | undefined;
  let readSinceEnd = 0;
  let yieldedAt = performance.now();
  for (;;) {
    const open = streams.filter((stream) => stream.open);
    if (child && hasEnded(child)) endedAt ??= performance.now();
    if (open.length === 0) {
      if (!child || endedAt !== undefined) return;
      await Promise.race([child.exited, Bun.sleep(POLL_MS)]);
    } else {
      const ready = poll(
        open.map((stream) => stream.source),
        READABLE,
        POLL_MS,
      );
      const size = open.reduce((sum, stream, index) => sum + (ready[index] ? stream.read() : 0), 0);
      if (endedAt !== undefined) {
        readSinceEnd += size;
        const drained = size < READ_BYTES || readSinceEnd > PIPE_CAPACITY;
        if (drained && performance.now() - endedAt > GRACE_MS) return;
      }
    }
    for (const stream of streams) stream.tick();
    if (performance.now() - yieldedAt >= POLL_MS / 2) {
      // Signals and the child's end are only noticed while the event loop turns.
      await new Promise((resolve) => setImmediate(resolve));
      yieldedAt = performance.now();
    }
  }
}

/** How to compact a program that rtk was told to run; undefined to leave its output alone. */
export function chooseCompaction(
  argv: readonly string[],
  config: Config,
  { rule: ruleId, onlyIfCovered }: Pick<WrappedProgram, "rule" | "onlyIfCovered"> = {},
): Compaction | undefined {
  if (compactionIsOff(config)) return undefined;
  try {
    const rule = ruleId === undefined ? undefined : ruleNamed(ruleId);
    const call = readArgv(argv);
    // Whether a pipeline's last stage is covered depends on its source, so that was decided for the whole line.
    const select = onlyIfCovered && !isRelay(call) ? selectRule : selectForRun;
    const match = rule ? { rule, call: toCall(argv) } : select(call, config);
    return match && { match, config };
  } catch (error) {
    return logError("choosing a filter", error);
  }
}
