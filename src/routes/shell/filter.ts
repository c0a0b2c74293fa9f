import { loadConfig } from "../../config/load.ts";
import { outputFiltered } from "../../features/commands.ts";
import { chooseCompaction, compactInput } from "../../run/runner.ts";
import { writeAll } from "../../run/write.ts";

/** `rtk shell-filter ARGV`: compacts stdin as the output of a function that the agent's shell runs itself. */
export async function filterFunctionOutput(argv: readonly string[]): Promise<void> {
  const compaction = chooseCompaction(argv, await loadConfig(process.cwd()), { onlyIfCovered: true });
  if (compaction) outputFiltered(compaction, await compactInput(compaction));
  else for await (const chunk of Bun.stdin.stream()) if (!writeAll(1, chunk)) break;
}
