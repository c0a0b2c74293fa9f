import { isOn } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { selectForRun } from "../filters/select.ts";
import { type Compaction, runProgram } from "./runner.ts";
import { exitLike, StartError } from "./spawn.ts";

/** `rtk <program>`, `rtk run` and `rtk proxy`: runs the program and ends as it did. */
export async function runWrapped(argv: readonly string[], { compact }: { compact: boolean }): Promise<never> {
  const compaction = compact && !isOn(process.env.RTK_DISABLED) ? await chooseCompaction(argv) : undefined;
  try {
    exitLike(await runProgram(argv, compaction));
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    console.error(`rtk: ${error.message}`);
    process.exit(error.status);
  }
}

async function chooseCompaction(argv: readonly string[]): Promise<Compaction | undefined> {
  try {
    const config = await loadConfig(process.cwd());
    const match = selectForRun(argv, config);
    return match && { match, config };
  } catch {
    // A broken config must not stop the command.
    return undefined;
  }
}
