import type { SessionStart } from "../../protocols/lifecycle.ts";
import type { HookContext } from "../../protocols/protocol.ts";
import { checkIn } from "../store/sessions.ts";
import { appendFileSync, readText } from "../system/fs.ts";
import { rtkWords } from "../system/self.ts";
import { loaderLine } from "./shell/templates.ts";

/** Sets up the agent's better route, and tells the pre-tool hook that this session has it. */
export function setUpRoute(event: SessionStart, context: HookContext): void {
  const { sessionId, shellFile } = event;
  const route = context.protocol.capabilities.sessionRoute;
  if (!route || !sessionId || context.config.route === "rewrite") return;
  if (route === "shell") {
    if (!shellFile) return;
    addLineOnce(shellFile, loaderLine(rtkWords().absolute));
  }
  checkIn(context.agent, sessionId, route);
}

function addLineOnce(path: string, line: string): void {
  const text = readText(path) ?? "";
  if (!text.includes(line)) appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`);
}
