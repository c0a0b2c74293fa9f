import { type Command, InvalidArgumentError } from "commander";
import { readLine } from "../command/read.ts";
import { Compactor } from "../compact/core/compactor.ts";
import { loadPlan } from "../compact/plan.ts";
import { selectForLine, selectForRun } from "../compact/select.ts";
import { compactionIsOff, loadConfig } from "../config/load.ts";
import { poll, READABLE } from "../run/libc.ts";
import { READ_BYTES } from "../run/output-stream.ts";
import { writeAll } from "../run/write.ts";
import { logError } from "../store/error-log.ts";
import { StoredOutput } from "../store/outputs.ts";
import { readSync } from "../system/fs.ts";

export function addCompact(program: Command): void {
  program
    .command("compact")
    .description("compact stdin as the output of a shell line; nothing is run")
    .requiredOption("--command <line>", "the shell line that produced the output")
    .option("--exit <status>", "its exit status", parseStatus)
    .addHelpText("after", "\nExample:\n  rtk compact --command 'pytest -v' --exit 1 < pytest.log")
    .action(({ command, exit }: { command: string; exit?: number }) => compactStdin(command, exit));
}

function parseStatus(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

async function compactStdin(line: string, exit: number | undefined): Promise<void> {
  const write = (bytes: Buffer): void => {
    if (!writeAll(1, bytes)) process.exit(0);
  };
  const compactor = await compactorFor(line, write);
  const chunk = Buffer.allocUnsafe(READ_BYTES);
  for (;;) {
    if (!poll([0], READABLE, 1000)[0]) {
      compactor?.showAll();
      continue;
    }
    const bytes = chunk.subarray(0, readSync(0, chunk));
    if (bytes.length === 0) break;
    if (compactor) compactor.push(bytes);
    else write(bytes);
  }
  compactor?.end(exit);
  if (compactor?.ledger.filterError) logError("filtering", compactor.ledger.filterError);
}

async function compactorFor(line: string, write: (bytes: Buffer) => void): Promise<Compactor | undefined> {
  const config = await loadConfig(process.cwd());
  if (compactionIsOff(config)) return undefined;
  const matches = selectForLine(readLine(line), config, selectForRun);
  if (matches.length === 0) return undefined;
  return new Compactor(await loadPlan(matches), new StoredOutput(config.outputs), write);
}
