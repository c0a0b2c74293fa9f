import { join } from "node:path";
import type { Route } from "../config/config.ts";
import { codeOf } from "../system/errors.ts";
import { storeRoots } from "../system/folders.ts";
import { existsSync, readText, rmSync, writeFileSync } from "../system/fs.ts";
import { inWritableStore, keyOf, OWNER_ONLY_FILE, readableFolders } from "./location.ts";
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

/** What steps know a session by. */
export const sessionKey = (agent: string, sessionId: string | undefined): string => keyOf(agent, sessionId, undefined);

/** In such a session, a call whose end is not reported was refused or interrupted. */
export const reportsEnds = (session: string): boolean => sessionHas(`${session}.reports`);

export function noteReportedEnd(session: string): void {
  if (!reportsEnds(session)) writeSessionFile(`${session}.reports`, "");
}

export interface Prompt {
  id: string;
  /** Its first words, with credentials masked. */
  text?: string | undefined;
}

/** The id is on the first line, and the text follows. */
export const notePrompt = (session: string, { id, text = "" }: Prompt): void =>
  writeSessionFile(`${session}.prompt`, `${id}\n${text}`);

export function latestPrompt(session: string): Prompt | undefined {
  const [noted] = readableFolders(AREA).flatMap((folder) => readText(join(folder, `${session}.prompt`)) ?? []);
  const [id, text] = noted?.split(/\n(.*)/s) ?? [];
  return id ? { id, text: text || undefined } : undefined;
}

export function forgetPrompt(session: string): void {
  for (const folder of readableFolders(AREA)) rmSync(join(folder, `${session}.prompt`), { force: true });
}

function writeSessionFile(name: string, text: string): void {
  inWritableStore(AREA, (folder) => {
    writeFileSync(join(folder, name), text, { mode: OWNER_ONLY_FILE });
    pruneFiles(folder, { maxAgeMs: 60 * DAY_MS, maxFiles: 3000 });
  });
}
