import { type Config, DEFAULT_CONFIG } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { undecodableArguments } from "../run/inherited.ts";
import { writeAll } from "../run/write.ts";
import { quote } from "../shell/quote.ts";
import { logError } from "../store/error-log.ts";
import { pruneSnapshots } from "../store/snapshots.ts";
import { type Bytes, currentFolder, follow, ifReachable, toBytes, toText } from "../system/byte-paths.ts";
import { messageOf } from "../system/errors.ts";
import { readFileSync } from "../system/fs.ts";
import { mayDestroy, readsNames } from "./forms.ts";
import { refusalOf } from "./guard/judge.ts";
import { lossOf } from "./loss/command.ts";
import { lineLoss } from "./loss/line.ts";
import type { Loss, Site } from "./loss/loss.ts";
import { takeSnapshot } from "./snapshot/take.ts";

const LONGEST_LABEL = 200;

class Denial extends Error {}

/** `rtk save -- ARGV`: silent on success. With `invert` it ends with 1 if the command may run, to stand before `||`. */
export async function runSave(args: readonly string[], { invert }: { invert: boolean }): Promise<void> {
  const refusal = await saveArguments(args);
  if (refusal) console.error(refusal);
  process.exitCode = (refusal !== undefined) === invert ? 0 : 1;
}

/** For `xargs` this is a filter, which passes its input on once that is safe. */
async function saveArguments(args: readonly string[]): Promise<string | undefined> {
  const argv = undecodableArguments(args)?.map((arg) => arg.toString("latin1")) ?? args.map(toBytes);
  if (!mayDestroy(argv)) {
    if (readsNames(argv)) for await (const chunk of Bun.stdin.stream()) if (!writeAll(1, chunk)) break;
    return undefined;
  }
  const input = readsNames(argv) ? readFileSync(0) : Buffer.alloc(0);
  const cwd = ifReachable(currentFolder) ?? "/";
  // A broken config must not cost the backup.
  const config = await loadConfig(toText(cwd)).catch(() => DEFAULT_CONFIG);
  const command = argv.slice(0, LONGEST_LABEL).map(toText).map(quote).join(" ");
  const refusal = save(command, cwd, config, (site) =>
    lossOf(argv, { ...site, input: () => input.toString("latin1") }),
  );
  if (!refusal) writeAll(1, input);
  return refusal;
}

/** For an agent whose commands cannot be changed: one snapshot of a whole line, taken from the hook. */
export function saveLine(line: string, cwd: string, config: Config): string | undefined {
  const folder = follow("/", toBytes(cwd));
  return folder && save(line, folder, config, (site) => lineLoss(line, site, lossOf));
}

/** Backs up what a command would destroy. If the command must not run, says why and how to go on. */
function save(line: string, cwd: Bytes, config: Config, lossAt: (site: Site) => Loss): string | undefined {
  const command = line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL)}...` : line;
  // Whether the guard is on was settled where the model has no say.
  const env = { ...process.env, RTK_SAFE_COMMANDS: "1" };
  const inspect = (words: readonly Bytes[], folder: Bytes): void => {
    const denial = refusalOf(words.map(toText), { cwd: toText(folder), env, guard: config.guard });
    if (denial) throw new Denial(denial);
  };
  try {
    const loss = lossAt({ cwd, assignments: [], input: () => "", inspect });
    const area = takeSnapshot(loss, { command, cwd, settings: config.undo })?.area;
    if (area) prune(area, config);
    return undefined;
  } catch (error) {
    if (error instanceof Denial) return error.message;
    return [
      `rtk: did not run \`${command}\`, because no backup could be made: ${messageOf(error)}.`,
      "Mend that (`rtk undo --purge` frees the space of old backups) and try again, or ask the user to run the command.",
    ].join("\n");
  }
}

function prune(area: string, config: Config): void {
  try {
    pruneSnapshots(area, config.undo);
  } catch (error) {
    // Housekeeping must not stop the command; the next save tries again.
    logError("clearing out old data", error);
  }
}
