import type { MilestoneEvents } from "../../protocols/milestone.ts";
import type { ToolEvents, Tools } from "../../protocols/tool-call.ts";
import type { HookEntry } from "./installer.ts";

/** Stands for the tools that rtk does not know by name. */
export const UNKNOWN_TOOL = "mcp__any__tool";

/** The hooks around every tool but the readers. The first event after a call also gets the readers in `results`. */
export function toolEntries(tools: Tools, { before, after }: ToolEvents, results: readonly string[] = []): HookEntry[] {
  return [before, ...after].map((name) => {
    const wanted = name === after[0] ? results : [];
    const readers = tools.readers.filter((reader) => !wanted.includes(reader));
    const matcher = `^(?!(?:${readers.join("|")})$).*`;
    return { name, matcher, tools: [...tools.shells, ...tools.writers, ...wanted, UNKNOWN_TOOL] };
  });
}

/** For an agent whose patterns may not be able to leave a name out. The hook itself then passes over the readers. */
export const entriesForEveryTool = (tools: Tools, events: ToolEvents): HookEntry[] =>
  toolEntries(tools, events).map((entry) => ({ ...entry, matcher: undefined }));

export const milestoneEntries = (events: MilestoneEvents): HookEntry[] =>
  Object.values(events).map((name) => ({ name }));
