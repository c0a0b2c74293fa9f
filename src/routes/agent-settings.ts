import type { AgentSettings } from "../../protocols/decision.ts";
import type { HookContext, SettingsSource } from "../../protocols/protocol.ts";
import { logError } from "../store/error-log.ts";
import { listFiles, readText, statSync } from "../system/fs.ts";

type Unreadable = { unreadable: string[] };

/** Reads all of the user's files that the protocol names, and adds up what they say. */
export async function readAgentSettings({
  protocol,
  cwd,
}: Pick<HookContext, "protocol" | "cwd">): Promise<AgentSettings & Unreadable> {
  const sources = protocol.settingsSources(cwd, process.env);
  const parts = await Promise.all(sources.flatMap((source) => filesOf(source).map((path) => readFile(path, source))));
  return {
    rules: [...parts.flatMap((part) => part.rules ?? []), ...(protocol.builtInRules ?? [])],
    functions: parts.flatMap((part) => part.functions ?? []),
    blocksAfterRoute: parts.some((part) => part.blocksAfterRoute),
    limitsSubagents: parts.some((part) => part.limitsSubagents),
    otherHooks: parts.flatMap((part) => part.otherHooks ?? []),
    unreadable: parts.flatMap((part) => part.unreadable ?? []),
  };
}

function filesOf({ path, glob, newestOnly }: SettingsSource): string[] {
  const files = glob ? listFiles(path, glob) : [path];
  if (!newestOnly) return files;
  const dated = files.map((file) => ({ file, modified: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  return dated
    .sort((a, b) => b.modified - a.modified)
    .slice(0, 1)
    .map(({ file }) => file);
}

async function readFile(path: string, source: SettingsSource): Promise<Partial<AgentSettings & Unreadable>> {
  try {
    const text = readText(path);
    return text === undefined ? {} : await source.read(text);
  } catch (error) {
    logError("reading the agent's settings", error, path);
    const text = `that might be in ${path}, which rtk cannot read,`;
    return { rules: [{ effect: "ask", text, mayMatch: () => true }], blocksAfterRoute: true, unreadable: [path] };
  }
}
