import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { AfterCommand, Answer } from "../../protocols/protocol.ts";
import { isOn } from "../config/config.ts";
import { compactWhole } from "../filters/core/compactor.ts";
import { loadPlan } from "../filters/plan.ts";
import { selectForScript } from "../filters/select.ts";
import { parseScript } from "../shell/parse.ts";
import { looksLikePowerShell } from "../shell/powershell.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../store/location.ts";
import { StoredOutput } from "../store/outputs.ts";
import { DAY_MS, pruneFiles } from "../store/retention.ts";
import { type HookContext, readAgentSettings } from "./context.ts";
import { withWarnings } from "./notice.ts";

const RECALL_LINE = /\] rtk recall \w+\n?$/;

/** The `after` route: compacts a finished command's output. */
export async function afterCommand(event: AfterCommand, context: HookContext): Promise<Answer | undefined> {
  const answer = await withWarnings(await compacted(event, context), event, context);
  if (answer?.file) {
    const folder = dirname(answer.file.path);
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    pruneFiles(folder, { maxAgeMs: DAY_MS, maxFiles: 100 });
    writeFileSync(answer.file.path, answer.file.text, { mode: OWNER_ONLY_FILE });
  }
  return answer;
}

async function compacted(event: AfterCommand, context: HookContext): Promise<Answer | undefined> {
  const { config, protocol } = context;
  const switchedOff = config.route === "rewrite" && protocol.capabilities.route === "rewrite";
  const script = parseScript(event.command);
  if (switchedOff || isOn(process.env.RTK_DISABLED) || typeof script === "string") return undefined;
  const matches = looksLikePowerShell(event.command, script) ? [] : selectForScript(script, config);
  if (matches.length === 0 || (await readAgentSettings(context)).blocksAfterRoute) return undefined;

  // With a user's and a project's hook both installed, the second gets the first one's result.
  if (RECALL_LINE.test(event.output.slice(-200))) return undefined;

  const raw = Buffer.from(event.output);
  const { bytes } = compactWhole(await loadPlan(matches), new StoredOutput(config.outputs), raw, event.exit);
  return bytes.length < raw.length ? event.answer(bytes.toString(), crypto.randomUUID()) : undefined;
}
