import { namesOf, type ToolEvents, type Tools } from "../../protocols/tool-call.ts";
import type { HookEntry } from "./installer.ts";

/** The hooks around every call that may change files. The first event after a call also gets the tools in `results`. */
export function toolEntries(tools: Tools, { before, after }: ToolEvents, results: readonly string[] = []): HookEntry[] {
  return [before, ...after].map((name) => {
    const names = new Set([...namesOf(tools), ...(name === after[0] ? results : [])]);
    const matcher = [...names].join("|");
    // With a pattern among them, the names would match parts of other names too.
    return { name, matcher: /[^\w|]/.test(matcher) ? `^(${matcher})$` : matcher };
  });
}

export const toolsIn = (matcher: string): string[] => matcher.replace(/^\^\((.*)\)\$$/, "$1").split("|");
