import { join } from "node:path";
import { homeFolder } from "../src/system/folders.ts";
import { listFiles, readText, statSync } from "../src/system/fs.ts";
import type { AgentContext, SetUpFault } from "./core/installer.ts";
import { PLUGIN_HEADER } from "./opencode-plugin/text.ts";

/** The plugins among `paths` that opencode will refuse, or has refused since they were written. */
export function refusedPlugins(paths: readonly string[], here: AgentContext): SetUpFault[] {
  const fix = "Run: rtk init --agent opencode (with --project for a project's), and restart opencode.";
  return paths.flatMap((path) => {
    const source = readText(path);
    if (!source?.startsWith(PLUGIN_HEADER)) return [];
    if (!/^export default /m.test(source)) {
      const minor = !Bun.which("opencode2") && !(Number.parseInt(here.version ?? "", 10) >= 2);
      return { problem: `opencode 2 refuses ${path}, which is written for opencode 1.`, fix, minor };
    }
    const log = refusalIn(path, here);
    return log ? { problem: `it failed to load ${path}: see ${log}.`, fix } : [];
  });
}

/** The log, if the last that it says of a plugin as it now is, is that it did not load. */
function refusalIn(plugin: string, { env }: AgentContext): string | undefined {
  const written = statSync(plugin).mtimeMs;
  const folder = join(env.XDG_DATA_HOME || join(homeFolder(), ".local/share"), "opencode", "log");
  const logs = listFiles(folder, "*.log").filter((log) => statSync(log).mtimeMs > written);
  const latest = logs.sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs).at(-1);
  const lines = (latest && readText(latest)?.split("\n")) || [];
  const line = lines.findLast((text) => text.includes(plugin) && /load(ing)? plugin/.test(text)) ?? "";
  const time = Date.parse(/timestamp=(\S+)/.exec(line)?.[1] ?? "");
  return line.includes("failed to load plugin") && time > written ? latest : undefined;
}
