import { join } from "node:path";
import type { SessionStart } from "../../protocols/lifecycle.ts";
import { inWritableStore, OWNER_ONLY_FILE } from "../store/location.ts";
import { DAY_MS, pruneFiles } from "../store/retention.ts";
import { SESSIONS_AREA, sessionFileName } from "../store/session-names.ts";
import { appendFileSync, writeFileSync } from "../system/fs.ts";
import { readText } from "../system/read-text.ts";
import { rtkWords } from "../system/self.ts";
import type { HookContext } from "./context.ts";
import { loaderLine } from "./shell-template.ts";

/** Sets up the agent's better route, and tells the pre-tool hook that this session has it. */
export async function setUpRoute(event: SessionStart, context: HookContext): Promise<void> {
  const { sessionId, shellFile } = event;
  const route = context.protocol.capabilities.sessionRoute;
  if (!route || !sessionId || context.config.route === "rewrite") return;
  if (route === "shell") {
    if (!shellFile) return;
    await addLineOnce(shellFile, loaderLine(rtkWords().absolute));
  }
  inWritableStore(SESSIONS_AREA, (folder) => {
    writeFileSync(join(folder, sessionFileName(context.agent, sessionId)), route, { mode: OWNER_ONLY_FILE });
    pruneFiles(folder, { maxAgeMs: 60 * DAY_MS, maxFiles: 1000 });
  });
}

async function addLineOnce(path: string, line: string): Promise<void> {
  const text = (await readText(path)) ?? "";
  if (!text.includes(line)) appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`);
}
