import { dirname } from "node:path";
import type { OtherHook } from "../../protocols/decision.ts";
import type { Answer, HookContext, Replaceable } from "../../protocols/protocol.ts";
import { compactionIsOff } from "../config/load.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../store/location.ts";
import { DAY_MS, pruneFiles } from "../store/retention.ts";
import { isWithin } from "../system/folders.ts";
import { existsSync, mkdirSync, writeFileSync } from "../system/fs.ts";
import { realFolder } from "../system/project.ts";
import { readAgentSettings } from "./agent-settings.ts";

/** False if the user has switched it off, or if a new result could become an error or undo another hook's work. */
export async function mayReplace({ tool, readBack }: Replaceable, context: HookContext): Promise<boolean> {
  const switchedOff = context.config.route === "rewrite" && context.protocol.capabilities.route === "rewrite";
  if (switchedOff || compactionIsOff(context.config)) return false;
  const cwd = readBack?.project ?? context.cwd;
  const { blocksAfterRoute, limitsSubagents, otherHooks } = await readAgentSettings({ ...context, cwd });
  if (blocksAfterRoute || meetsOtherHook(otherHooks, tool, readBack?.tool)) return false;
  if (!readBack) return true;
  // A subagent's calls look like the main agent's.
  if (limitsSubagents && existsSync(readBack.subagents)) return false;
  // Inside the project, the file could be ignored.
  const parent = dirname(readBack.folder);
  return !isWithin(parent, cwd) && !isWithin(realFolder(parent), realFolder(cwd));
}

/** Another hook may add to the tool's result, or deny or change the call that reads the new one. */
export const meetsOtherHook = (hooks: readonly OtherHook[], tool?: string, readTool?: string): boolean =>
  hooks.some(({ when, matches }) => (when === "after" && tool && matches(tool)) || (readTool && matches(readTool)));

export const isWorthReplacing = (before: number, after: number, { protocol }: HookContext): boolean =>
  protocol.capabilities.worthReplacing?.(before, after) ?? after < before;

/** Puts the file in place that the agent is told to read. */
export function writeAnswersFile(answer: Answer | undefined): void {
  if (!answer?.file) return;
  const folder = dirname(answer.file.path);
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  pruneFiles(folder, { maxAgeMs: DAY_MS, maxFiles: 100 });
  writeFileSync(answer.file.path, answer.file.text, { mode: OWNER_ONLY_FILE });
}
