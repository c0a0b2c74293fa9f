import { basename } from "node:path";
import { callsOf, readCall } from "../../store/calls.ts";
import { contentPath, DamagedContent, discardDamaged, readPieces } from "../../store/content.ts";
import { forgetHints, isHeadDamaged, readHead, readHints } from "../../store/head.ts";
import { allHistories, damagedHistories, type History } from "../../store/histories.ts";
import type { Entry } from "../../store/history-format.ts";
import { ifWhole, StepFiles } from "../../store/steps.ts";
import { ifReachable } from "../../system/byte-paths.ts";
import type { DiskPath } from "../../system/disk-path.ts";
import { existsSync, listFiles } from "../../system/fs.ts";
import { Contents } from "../contents.ts";
import { Records } from "../state/records.ts";

export interface Damage {
  /** The project, or the history's folder where even that is not known. */
  project: string;
  problem: string;
  step?: { id: string; command: string | undefined; paths: DiskPath[] };
}

export interface StoreCheck {
  steps: number;
  pieces: number;
  damage: Damage[];
}

/** Reads all that undo has stored. Damaged content is discarded, so that the next checkpoint stores it anew if it can. */
export function checkStore(): StoreCheck {
  const check: StoreCheck = { steps: 0, pieces: 0, damage: [] };
  for (const project of damagedHistories())
    check.damage.push({ project, problem: "it no longer says which project it is of" });
  for (const history of allHistories()) {
    const report = (problem: string, step?: Damage["step"]): void =>
      void check.damage.push({ project: history.root, problem, step });
    const files = listFiles(history.folder, "content/*/*").filter((path) => !path.endsWith(".part"));
    check.pieces += files.length;
    const bad = files.filter((path) => !isWhole(history, basename(path)));
    if (bad.length > 0) report(`${bad.length} of its stored pieces were damaged`);
    const contents = new Contents([history]);
    for (const logged of new StepFiles(history).all()) {
      check.steps++;
      const step = ifWhole(logged);
      const isDamaged = (entry: Entry): boolean =>
        entry.kind === "file" && !entry.unsaved && !!(entry.content || entry.held) && !!contents.problemWith(entry);
      contents.fetch(step?.files.map(({ before }) => before) ?? []);
      // What a step left may have been purged with the next, so it counts only where it is known to be damaged.
      const wasBad = (entry: Entry): boolean =>
        entry.kind === "file" && bad.includes(contentPath(history.folder, entry.content ?? "-"));
      const paths =
        step?.files.flatMap(({ path, before, after }) =>
          isDamaged(before) || (wasBad(after) && isDamaged(after)) ? path : [],
        ) ?? [];
      if (!step) report("its record cannot be read", { id: logged.id, command: undefined, paths });
      else if (paths.length > 0)
        report("content is damaged or missing", { id: logged.id, command: step.command, paths });
    }
    if (callsOf(history).some((call) => !readCall(call))) report("the record of a call in progress cannot be read");
    const isCheckpointWhole = !isHeadDamaged(history) && hasWholeCheckpoint(history);
    if (!isCheckpointWhole) report("its latest checkpoint is damaged, and the next call takes a new one");
    if (!isCheckpointWhole || bad.length > 0 || !readHints(history)) ifReachable(() => forgetHints(history));
  }
  return check;
}

function isWhole({ folder }: History, id: string): boolean {
  try {
    for (const _ of readPieces(folder, id));
    return true;
  } catch (error) {
    if (!(error instanceof DamagedContent)) throw error;
    discardDamaged(folder, error);
    return false;
  }
}

function hasWholeCheckpoint(history: History): boolean {
  const [records, state] = [new Records(history), readHead(history)?.checkpoint?.state];
  try {
    const entries = (state ? records.rootsOf(state) : []).flatMap(([path, entry]) => [...records.below(path, entry)]);
    return entries.every(
      ([, entry]) => entry.kind !== "file" || !entry.content || existsSync(contentPath(history.folder, entry.content)),
    );
  } catch (error) {
    if (error instanceof DamagedContent) return false;
    throw error;
  }
}
