import { join } from "node:path";
import type { Route } from "../config/config.ts";
import { codeOf } from "../system/errors.ts";
import { storeRoots } from "../system/folders.ts";
import { existsSync, readText, writeFileSync } from "../system/fs.ts";
import { inWritableStore, OWNER_ONLY_FILE, readableFolders } from "./location.ts";
import { DAY_MS, pruneFiles } from "./retention.ts";

/** Version 1: one file per session that has checked in, holding the name of its route. Notes on a session have a suffix. */
const AREA = "sessions-v1";

export const sessionFileName = (agent: string, sessionId: string): string =>
  `${agent}-${sessionId.replace(/[^\w-]/g, "_").slice(0, 128)}`;

export const checkIn = (agent: string, sessionId: string, route: Route): void =>
  writeSessionFile(sessionFileName(agent, sessionId), route);

export const hasCheckedIn = (agent: string, sessionId: string): boolean =>
  sessionHas(sessionFileName(agent, sessionId));

/** True once per session, so that a warning is not repeated with every command. */
export function isFirstWarning(agent: string, sessionId: string | undefined): boolean {
  const name = `${sessionFileName(agent, sessionId ?? "")}.warned`;
  if (!sessionId || sessionHas(name)) return false;
  writeSessionFile(name, "");
  return true;
}

/** True for only one of the hooks that get the same prompt, however many run at once. */
export function isFirstAnswer(agent: string, sessionId: string, promptId: string): boolean {
  const name = `${sessionFileName(agent, `${sessionId}-${promptId}`)}.answered`;
  const isFirst = inWritableStore(AREA, (folder) => {
    try {
      writeFileSync(join(folder, name), "", { mode: OWNER_ONLY_FILE, flag: "wx" });
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    }
  });
  return isFirst ?? true;
}

const sessionHas = (name: string): boolean => storeRoots().some((root) => existsSync(join(root, AREA, name)));

/** In such a session, a call whose end is not reported was refused or interrupted. */
export const reportsEnds = (sessionKey: string): boolean => sessionHas(`${sessionKey}.reports`);

export function noteReportedEnd(sessionKey: string): void {
  if (!reportsEnds(sessionKey)) writeSessionFile(`${sessionKey}.reports`, "");
}

export const notePrompt = (sessionKey: string): void => writeSessionFile(`${sessionKey}.prompt`, String(Date.now()));

export const latestPrompt = (sessionKey: string): string | undefined =>
  readableFolders(AREA).flatMap((folder) => readText(join(folder, `${sessionKey}.prompt`)) ?? [])[0];

function writeSessionFile(name: string, text: string): void {
  inWritableStore(AREA, (folder) => {
    writeFileSync(join(folder, name), text, { mode: OWNER_ONLY_FILE });
    pruneFiles(folder, { maxAgeMs: 60 * DAY_MS, maxFiles: 3000 });
  });
}
