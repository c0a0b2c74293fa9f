import type { Command } from "commander";
import { installerOf } from "../../init/installers.ts";
import { AGENTS } from "../../protocols/agents.ts";
import { deleteAll, findStoredData } from "../store/purge.ts";
import { UserError } from "../system/errors.ts";
import { stopFeatures } from "./init-features.ts";
import { printable } from "./terminal.ts";

export function addPurge(program: Command): void {
  program
    .command("purge")
    .description("delete all that rtk has stored, for good: undo history, outputs, statistics, trust, notes and jobs")
    .option("--dry-run", "delete nothing; list what would go")
    .addHelpText("after", "\nExample:\n  rtk purge --dry-run")
    .action(purge);
}

export async function purge({ dryRun }: { dryRun?: boolean }): Promise<void> {
  // First, since they would store more, and could not be found afterwards.
  if (!dryRun) for (const line of await stopFeatures({ all: true })) console.log(line);
  const installers = await Promise.all([...AGENTS.keys()].map((name) => installerOf(name)));
  const { paths, foreign } = findStoredData(process.cwd());
  paths.push(...installers.flatMap(({ storedCopies }) => storedCopies?.(process.env) ?? []));
  const failures = dryRun ? [] : deleteAll(paths);
  for (const path of foreign) console.log(`Left alone, as a link or another program's: ${printable(path)}`);
  if (failures.length > 0) throw new UserError(`could not delete:\n${failures.map(printable).join("\n")}`);
  const lines = paths.map((path) => `${dryRun ? "would delete" : "deleted"} ${printable(path)}`);
  console.log(lines.join("\n") || "Nothing is stored.");
}
