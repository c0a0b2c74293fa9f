import { relative } from "node:path";
import { findOutput } from "../../store/outputs.ts";
import { listSnapshots, readAbout } from "../../store/snapshots.ts";
import { toBytes, toText } from "../../system/byte-paths.ts";
import { isInProject } from "../../system/project.ts";
import { snapshotAreas } from "../../undo/snapshot/places.ts";
import { runningJobs } from "../inbox/jobs.ts";
import type { Fact } from "./briefing.ts";
import { failuresIn } from "./failing.ts";

/** Each costs a file read, and an older one is no longer recent. */
const SNAPSHOTS_LOOKED_AT = 50;

/** What rtk knows of a project now, newest first. */
export function factsOf(project: string): Fact[] {
  return [...failures(project), ...jobs(project), ...snapshots(project)].sort((a, b) => b.time - a.time);
}

function failures(project: string): Fact[] {
  return failuresIn(project).map(({ name, command, cwd, exit, time, recallId }) => ({
    kind: "failure",
    id: name,
    time,
    command,
    folder: relative(project, cwd),
    detail: `exit ${exit}${recallId && findOutput(recallId) ? `, rtk recall ${recallId}` : ""}`,
  }));
}

function jobs(project: string): Fact[] {
  const running = ifReadable(() => runningJobs(project)) ?? [];
  const time = Date.now();
  return running.map(({ id, command }) => ({
    kind: "job",
    id: `${id}`,
    time,
    command,
    folder: "",
    detail: `job ${id}`,
  }));
}

function snapshots(project: string): Fact[] {
  const stored = listSnapshots(snapshotAreas(toBytes(project))).filter(({ whole }) => whole);
  return stored.slice(0, SNAPSHOTS_LOOKED_AT).flatMap((snapshot): Fact[] => {
    const { id, time } = snapshot;
    const about = ifReadable(() => readAbout(snapshot));
    if (!about || !isInProject(toText(about.cwd), project)) return [];
    const folder = relative(project, toText(about.cwd));
    return [{ kind: "snapshot", id, time, command: about.command, folder, detail: `rtk undo ${id}` }];
  });
}

/** A locked inbox or a damaged snapshot must not cost the other facts. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
