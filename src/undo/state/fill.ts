import type { Entry, FileEntry } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import { CLOCK_TICK_MS, isSaved, isUntouched } from "../entry.ts";
import { isLikelyWork } from "../file-kinds.ts";
import { megabytes, type UndoScope, type UndoSettings } from "../scope.ts";
import type { Records } from "./records.ts";
import type { Saver } from "./saver.ts";
import type { SurveyedFolder } from "./survey.ts";

/** The rest of the quota is for what steps have replaced. */
const SHARE_OF_QUOTA = 0.7;
/** Build output is saved only while there is plenty of room. */
const BUILD_OUTPUT = { allowance: 0.25, largest: 4 << 20 };
/** Source files may go this far past the limits, so that a large data set does not keep an edit from being saved. */
const SOURCE = { allowance: 1.1, largest: 1 << 20 };
/** To open and store a file costs about as much as this many of its bytes. */
const COST_OF_A_FILE = 20_000;
/** Some file systems keep times only to this. */
const COARSE_TICK_MS = 2000;

export interface Filling {
  scope: UndoScope;
  records: Records;
  saver: Pick<Saver, "save" | "clone">;
  /** How long files may be copied for. A later checkpoint takes up what is left. */
  budgetMs: number;
  /** `start` and `end` of a call, or the `background` copy. At an end, only what the call changed is copied. */
  occasion: "start" | "end" | "background";
}

export interface Totals {
  savedFiles: number;
  savedBytes: number;
}

interface Pending {
  files: Map<Bytes, Entry>;
  name: Bytes;
  path: DiskPath;
  entry: FileEntry;
  isIncluded: boolean;
  cost: number;
}

/** Gives each surveyed file its content, the most likely work first, or else the reason why it is only seen. */
export function fillInContent(folders: readonly SurveyedFolder[], filling: Filling): void {
  const { scope, saver, budgetMs, occasion } = filling;
  const pending = folders.flatMap((folder) => pendingIn(folder, filling));
  const totals = sumOf(folders.map(({ files, known }) => (files || !known ? totalsOf(files?.values() ?? []) : known)));
  const deadline = performance.now() + Math.min(budgetMs, msLeftFor("copying"));
  for (const { files, name, path, entry, isIncluded } of pending.sort((a, b) => a.cost - b.cost)) {
    const isLate = performance.now() > deadline;
    const unsaved = limitFor(entry, isIncluded, totals, scope.settings);
    const cloned = !unsaved && (isLate || occasion === "background") ? saver.clone(path, entry) : undefined;
    const filled = cloned ?? (unsaved || isLate ? { ...entry, unsaved: unsaved ?? "time" } : saver.save(path, entry));
    files.set(name, filled);
    Object.assign(totals, sumOf([totals, totalsOf([filled])]));
  }
}

/** Takes over what the folder's last record has of files that are as they were. Gives the others. */
function pendingIn({ path: folder, files, known }: SurveyedFolder, { scope, records, occasion }: Filling): Pending[] {
  if (!files) return [];
  const earlier = known && records.read(known.record);
  const pending: Pending[] = [];
  for (const [name, entry] of files) {
    if (entry.kind !== "file" || entry.unsaved) continue;
    const was = earlier?.get(name);
    const isAsItWas = was?.kind === "file" && was.changed === entry.changed && isUntouched(was, entry);
    if (isAsItWas && isSaved(was) && isSettled(entry, known?.time ?? 0)) files.set(name, { ...was, role: entry.role });
    else if (isAsItWas && was.unsaved === "time" && occasion === "end") entry.unsaved = "time";
    else {
      const path = childOf(folder, name);
      const isIncluded = scope.includes(path);
      pending.push({ files, name, path, entry, isIncluded, cost: costOf(name, entry, isIncluded) });
    }
  }
  return pending;
}

/** A file that was written within a tick of being looked at may be written again with no change to its times. */
export function isSettled({ changed = 0, journals = "" }: FileEntry, lookedAt: number): boolean {
  const last = Math.max(changed, ...journals.split(",").map((journal) => Number(journal.split("-")[1] ?? 0)));
  return last < lookedAt - (changed % 1000 === 0 ? COARSE_TICK_MS : CLOCK_TICK_MS);
}

function costOf(name: Bytes, { size, role }: FileEntry, isIncluded: boolean): number {
  if (role === "generated") return (size + COST_OF_A_FILE) * 1e6;
  return (size + COST_OF_A_FILE) / (isIncluded || role === "git" || isLikelyWork(name) ? 300 : role ? 1 : 100);
}

function limitFor(
  { size, role }: FileEntry,
  isIncluded: boolean,
  totals: Totals,
  settings: UndoSettings,
): "large" | "many" | "room" | undefined {
  const isExempt = isIncluded || role === "git";
  const largest = Math.min(
    megabytes(settings.maxFileMegabytes),
    role === "generated" ? BUILD_OUTPUT.largest : Infinity,
  );
  if (size > largest && !isExempt) return "large";
  const isSource = isExempt || (!role && size <= SOURCE.largest);
  const allowance = isSource ? SOURCE.allowance : role === "generated" ? BUILD_OUTPUT.allowance : 1;
  if (totals.savedFiles >= Math.floor(settings.maxFiles * allowance) && !isExempt) return "many";
  return totals.savedBytes + size > bytesForState(settings) * allowance ? "room" : undefined;
}

export const bytesForState = ({ maxMegabytes }: UndoSettings): number => megabytes(maxMegabytes) * SHARE_OF_QUOTA;

export function totalsOf(entries: Iterable<Entry>): Totals {
  const totals = { savedFiles: 0, savedBytes: 0 };
  for (const entry of entries) {
    if (entry.kind !== "file" || !isSaved(entry)) continue;
    totals.savedFiles += entry.role === "git" ? 0 : 1;
    totals.savedBytes += entry.size;
  }
  return totals;
}

export const sumOf = (all: readonly Totals[]): Totals => ({
  savedFiles: all.reduce((sum, { savedFiles }) => sum + savedFiles, 0),
  savedBytes: all.reduce((sum, { savedBytes }) => sum + savedBytes, 0),
});
