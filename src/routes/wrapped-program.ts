import { programWords, type WrappedProgram } from "../command/rtk-arguments.ts";
import { NPX } from "../command/rust-subcommands.ts";
import { loadConfig } from "../config/load.ts";
import { programEnded } from "../features/commands.ts";
import { chooseCompaction, runProgram } from "../run/runner.ts";
import { exitLike, StartError } from "../run/spawn.ts";

/** `rtk <program>`, `rtk run` and `rtk proxy`: runs the program and ends as it did. */
export async function runWrapped(
  args: readonly string[],
  wrapped: WrappedProgram,
  suggestionFor: (word: string) => Promise<string>,
): Promise<never> {
  const words = programWords(wrapped, args, String);
  const needlessNpx = wrapped.lead[0] === NPX[0] && Bun.which(words[NPX.length] ?? "") !== null;
  const argv = needlessNpx ? words.slice(NPX.length) : words;
  const compaction = wrapped.compact
    ? chooseCompaction(argv, await loadConfig(process.cwd()), wrapped.rule)
    : undefined;
  try {
    const outcome = await runProgram(argv, compaction);
    await programEnded(argv, outcome, compaction);
    exitLike(outcome.child);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    const mistyped = error.status === 127 && !compaction?.match.rule.programs.length && args[0] === argv[0];
    const hint = mistyped ? await suggestionFor(argv[0] ?? "") : "";
    console.error(`rtk: ${error.message}${hint}`);
    process.exit(error.status);
  }
}
