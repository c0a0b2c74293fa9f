import { swallow } from "../hook/swallow.ts";
import { switchFolder } from "../system/folders.ts";
import { existsSync } from "../system/fs.ts";

export interface EndedCommand {
  /** A program's argv, or a whole shell line. */
  command: readonly string[] | string;
  cwd: string;
  agent: string | undefined;
  exit: number | undefined;
  /** Makes sure that the raw output is stored, and gives its recall id. */
  keepOutput(): string | undefined;
}

/** Tells the features that watch commands of one that has ended. While all are off, this costs one look at a folder. */
export async function commandEnded(ended: EndedCommand): Promise<void> {
  if (!existsSync(switchFolder())) return;
  const [{ FEATURES }, { featuresOn }] = await Promise.all([import("./registry.ts"), import("./switches.ts")]);
  for (const name of featuresOn(ended.cwd, ended.agent))
    await FEATURES.get(name)?.commandEnded?.(ended).catch(swallow("running a feature", name));
}
