import { OPENCODE_TOOLS } from "../../protocols/opencode.ts";
import { hookLine, programsOf } from "../core/hook-line.ts";
import type { InstallTarget, RegisteredHook } from "../core/installer.ts";
import plugin from "./rtk.ts" with { type: "text" };

/** TypeScript types that import as the module, and not as its text. */
const SOURCE = String(plugin);

export const PLUGIN_HEADER = "// Written by `rtk init --agent opencode`, which also replaces and removes it.";

/** The text of `rtk.ts`, with its constants filled in for an install. */
export function pluginSource(target: InstallTarget): string {
  const values: Record<string, unknown> = {
    ID: target.project ? "rtk.project" : "rtk",
    PROGRAMS: programsOf(target),
    READERS: OPENCODE_TOOLS.readers,
  };
  return SOURCE.replace(/^const (\w+) = .*;/gm, (line, name) =>
    name in values ? `const ${name} = ${JSON.stringify(values[name])};` : line,
  );
}

/** As the shell line that does what the plugin does. A plugin for opencode 1 alone holds that line itself. */
export function hooksInPlugin(source: string): RegisteredHook[] {
  const literal = /^const (?:HOOK|PROGRAMS) = (.*);\r?$/m.exec(source)?.[1];
  if (!literal) return [];
  const value: string | string[] = JSON.parse(literal);
  const [rtk = "", fallback] = [value].flat();
  const line = hookLine({ agent: "opencode" }, { rtk, fallback, project: undefined });
  return [{ name: "tool.execute.before", command: typeof value === "string" ? value : line }];
}
