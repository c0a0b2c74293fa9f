import { readArgv } from "../command/launchers.ts";
import { loadConfig } from "../config/load.ts";
import { guardExpanded } from "../policy/guard/expanded.ts";
import { undecodableArguments } from "../run/inherited.ts";
import { writeAll } from "../run/write.ts";
import { currentFolder, ifReachable, toBytes, toText } from "../system/byte-paths.ts";
import { readFileSync } from "../system/fs.ts";
import { quote } from "../system/quote.ts";
import { mayDestroy, readsNames } from "../undo/forms.ts";
import { lossOf } from "../undo/loss/command.ts";
import { siteAt } from "../undo/loss/loss.ts";
import { save } from "../undo/save.ts";
import { LONGEST_LABEL } from "../undo/words.ts";

/** `rtk save -- ARGV`: silent on success. */
export async function runSave(args: readonly string[]): Promise<void> {
  const refusal = await saveArguments(args);
  if (refusal) console.error(refusal);
  process.exitCode = refusal === undefined ? 0 : 1;
}

/** For `xargs` this is a filter, which passes its input on once that is safe. */
async function saveArguments(args: readonly string[]): Promise<string | undefined> {
  const argv = undecodableArguments(args)?.map((arg) => arg.toString("latin1")) ?? args.map(toBytes);
  const call = readArgv(argv);
  if (!mayDestroy(call)) {
    if (readsNames(call)) for await (const chunk of Bun.stdin.stream()) if (!writeAll(1, chunk)) break;
    return undefined;
  }
  const input = readsNames(call) ? readFileSync(0) : Buffer.alloc(0);
  const cwd = ifReachable(currentFolder) ?? "/";
  // A broken config must not cost the backup.
  const config = await loadConfig(toText(cwd));
  const command = argv.slice(0, LONGEST_LABEL).map(toText).map(quote).join(" ");
  const site = { ...siteAt(cwd, guardExpanded(config)), input: () => input.toString("latin1") };
  const refusal = save(command, cwd, config.undo, () => lossOf(argv, site));
  if (!refusal) writeAll(1, input);
  return refusal;
}
