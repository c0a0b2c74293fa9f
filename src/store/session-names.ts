import { join } from "node:path";
import { storeRoots } from "../system/folders.ts";

/** Version 1: one file per session that has checked in, holding the name of its route. */
export const SESSIONS_AREA = "sessions-v1";

export const sessionFileName = (agent: string, sessionId: string): string =>
  `${agent}-${sessionId.replace(/[^\w-]/g, "_").slice(0, 128)}`;

/** On the hook's path, so kept apart from the code that writes, which needs node:fs. */
export function hasCheckedIn(agent: string, sessionId: string): boolean {
  return storeRoots().some((root) => Bun.file(join(root, SESSIONS_AREA, sessionFileName(agent, sessionId))).size > 0);
}
