import { basename, dirname, join, resolve } from "node:path";
import { AGENTS } from "../../protocols/agents.ts";
import { loadConfig } from "../config/load.ts";
import { listCalls, readCall } from "../store/calls.ts";
import { historyIn } from "../store/histories.ts";
import { sessionKey } from "../store/sessions.ts";
import { currentFolder, followExisting, ifReachable, toBytes, toText } from "../system/byte-paths.ts";
import { type DiskPath, diskPath } from "../system/disk-path.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { isWithin } from "../system/folders.ts";
import { runsUndo } from "../undo/changes.ts";
import { catchUp, Log, openStores } from "../undo/log.ts";
import { projectOf } from "../undo/projects.ts";
import type { UndoSettings } from "../undo/scope.ts";

/** Where a command about the history is run, and by whom. */
export interface Place {
  cwd: DiskPath;
  root: DiskPath;
  settings: UndoSettings;
  /** The session of the agent in whose shell it runs. */
  session: string | undefined;
}

export async function findPlace(): Promise<Place> {
  const folder = ifReachable(currentFolder);
  if (!folder) throw new UserError("this folder no longer exists. Run rtk from the one above it.");
  const [cwd, root] = [diskPath(folder), projectOf(folder)];
  const problem = openStores(cwd, root);
  if (problem) console.error(`rtk: ${problem}`);
  return { cwd, root, settings: (await loadConfig(toText(cwd))).undo, session: await askingSession(cwd) };
}

/** The call in which an agent runs rtk is open while it runs. That tells the session even where the shell does not. */
async function askingSession(cwd: DiskPath): Promise<string | undefined> {
  const named = await Promise.all(
    [...AGENTS].map(async ([agent, { protocol }]) => {
      const id = process.env[(await protocol()).capabilities.sessionVariable ?? ""];
      return id ? sessionKey(agent, id) : [];
    }),
  );
  const open = listCalls().filter(
    ({ stage, folder }) => stage === "open" && isWithin(cwd, historyIn(folder)?.root ?? "\0"),
  );
  const asking = open.flatMap((call) => readCall(call)?.origin ?? []).findLast(({ command }) => runsUndo(command));
  return asking?.session ?? named.flat()[0];
}

/** The log with all that has changed until now. If that cannot be recorded, it says so and gives the log as it is. */
export function logAsOfNow({ root, settings }: Place, { all = false } = {}): Log {
  try {
    catchUp(all ? undefined : root, settings, { endsCalls: false });
  } catch (error) {
    console.error(`rtk: the last call cannot be recorded as a step: ${messageOf(error)}`);
  }
  return new Log(all ? undefined : root);
}

/** Steps hold real paths. This one, and folders above it, may be gone. */
export function typedPath(typed: string, { cwd }: Place): DiskPath {
  const whole = resolve(cwd, toBytes(typed));
  return diskPath(join(followExisting(dirname(whole)), basename(whole)));
}
