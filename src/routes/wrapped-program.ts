import { programWords, type WrappedProgram } from "../command/rtk-arguments.ts";
import { NPX } from "../command/rust-subcommands.ts";
import { loadConfig } from "../config/load.ts";
import { outputFiltered, programEnded } from "../features/commands.ts";
import { StartError } from "../run/lookup.ts";
import { chooseCompaction, compactInput, runProgram } from "../run/runner.ts";
import { exitLike } from "../run/spawn.ts";
import { writeAll } from "../run/write.ts";

/** `rtk <program>`, `rtk run` and `rtk proxy`: runs the program and ends as it did. */
export async function runWrapped(
  args: readonly string[],
  wrapped: WrappedProgram,
  suggestionFor: (word: string) => Promise<string>,
): Promise<never> {
  const words = programWords(wrapped, args, String);
  const needlessNpx = wrapped.lead[0] === NPX[0] && Bun.which(words[NPX.length] ?? "") !== null;
  const argv = needlessNpx ? words.slice(NPX.length) : words;
  const compaction = wrapped.compact ? chooseCompaction(argv, await loadConfig(process.cwd()), wrapped) : undefined;
  try {
    const outcome = await runProgram(argv, compaction);
    await programEnded(argv, outcome, compaction);
    exitLike(outcome.child, argv);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const mistyped = error.missing && !compaction?.match.rule.programs.length && args[0] === argv[0];
    // Only a word that may have been meant for rtk itself is rtk's business.
    console.error(mistyped ? `rtk: ${error.message}${await suggestionFor(argv[0] ?? "")}` : error.message);
    process.exit(error.status);
  }
}

/** `rtk shell-filter ARGV`: compacts stdin as the output of a function that the agent's shell runs itself. */
export async function filterFunctionOutput(argv: readonly string[]): Promise<void> {
  const compaction = chooseCompaction(argv, await loadConfig(process.cwd()), { onlyIfCovered: true });
  if (compaction) outputFiltered(compaction, await compactInput(compaction));
  else for await (const chunk of Bun.stdin.stream()) if (!writeAll(1, chunk)) break;
}
