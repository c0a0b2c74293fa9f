import { join } from "node:path";
import type { Route } from "../config/config.ts";
import { storeRoots } from "../system/folders.ts";
import { existsSync, writeFileSync } from "../system/fs.ts";
import { inWritableStore, OWNER_ONLY_FILE } from "./location.ts";
import { DAY_MS, pruneFiles } from "./retention.ts";

/** Version 1: one file per session that has checked in, holding the name of its route. */
const AREA = "sessions-v1";

export const sessionFileName = (agent: string, sessionId: string): string =>
  `${agent}-${sessionId.replace(/[^\w-]/g, "_").slice(0, 128)}`;

export function checkIn(agent: string, sessionId: string, route: Route): void {
  inWritableStore(AREA, (folder) => {
    writeFileSync(join(folder, sessionFileName(agent, sessionId)), route, { mode: OWNER_ONLY_FILE });
    pruneFiles(folder, { maxAgeMs: 60 * DAY_MS, maxFiles: 1000 });
  });
}

export const hasCheckedIn = (agent: string, sessionId: string): boolean =>
  storeRoots().some((root) => existsSync(join(root, AREA, sessionFileName(agent, sessionId))));

/** True once per session, so that a warning is not repeated with every command. */
export function isFirstWarning(agent: string, sessionId: string | undefined): boolean {
  const name = `${sessionFileName(agent, sessionId ?? "")}.warned`;
  if (!sessionId || storeRoots().some((root) => existsSync(join(root, AREA, name)))) return false;
  inWritableStore(AREA, (folder) => writeFileSync(join(folder, name), "", { mode: OWNER_ONLY_FILE }));
  return true;
}
