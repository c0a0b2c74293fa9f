import type { Entry, FileChange, Role } from "../../store/history-format.ts";
import { type DiskPath, parentsOf } from "../../system/disk-path.ts";
import { ABSENT, exists, hasSameContent, isOpaque, isSame, roleOf } from "../entry.ts";
import { databaseOf, journalsOf } from "../journals.ts";
import { REASONS } from "../words.ts";
import type { Present } from "./present.ts";
import { type Reversal, reverseChanges } from "./reverse.ts";

/** Makes what is at a path `wanted`. */
export interface FileAction {
  path: DiskPath;
  now: Entry;
  wanted: Entry;
  role?: Role | undefined;
  together?: DiskPath | undefined;
  /** Where the very same file or folder is now, if it was not saved but only moved. */
  movedFrom?: DiskPath | undefined;
}

export interface Remark {
  path: DiskPath;
  text: string;
}

/** What to do where newer work is in the way. With `stop`, the plan is made as for `force` and not carried out. */
export type Choice = "stop" | "leave" | "markers" | "force";

export interface Overlap extends Remark {
  /** `leave` too where markers were asked for and cannot be written. */
  choice: Choice;
  /** The change that cannot be merged, if it is not something else that stands in the way. */
  change?: FileChange | undefined;
}

export interface FilePlan {
  actions: FileAction[];
  /** The files that belong with those and stay as they are. A redo must not take them for newer ones. */
  companions: FileAction[];
  overlaps: Overlap[];
  /** What can never be brought back. */
  lost: Remark[];
  /** What can be once a process has let go of it. */
  inUse: Remark[];
  /** What the steps made, and must stay all the same. */
  kept: Remark[];
  /** Caches and build output that were not saved. */
  toRegenerate: DiskPath[];
}

export interface FileWishes {
  choiceFor(path: DiskPath): Choice;
  /** Paths that a call outside the undo may have changed instead. */
  contested?: ReadonlySet<DiskPath>;
  /** Whether what is at a path may be replaced with no question, as after a try that was killed half-way. */
  isSettled?(path: DiskPath, now: Entry): boolean;
}

const GIT_FOLDER = /\/\.git(\/|$)/;
const CHANGED_SINCE = "has changed since";

/** What it takes to have some changes gone and all later work kept. It is pure: `present` answers all its questions. */
export function planFiles(changes: readonly FileChange[], present: Present, wishes: FileWishes): FilePlan {
  const reversals = reverseChanges(changes, present, (path) => wishes.choiceFor(path) === "markers");
  const planner = new FilePlanner(reversals, present, wishes);
  for (const [path, reversal] of reversals) planner.restore(path, reversal);
  planner.completeGroups();
  planner.keepSomeCreated();
  planner.clearTheWay();
  return planner.plan();
}

class FilePlanner {
  private readonly actions = new Map<DiskPath, FileAction>();
  private readonly remarks: Omit<FilePlan, "actions" | "companions"> = {
    overlaps: [],
    lost: [],
    inUse: [],
    kept: [],
    toRegenerate: [],
  };
  /** Groups of which some file cannot come back, so that none does. */
  private readonly broken = new Set<DiskPath>();
  /** With whether anybody saw what the steps left of each. */
  private readonly groups = new Map<DiskPath, boolean>();

  constructor(
    private readonly reversals: ReadonlyMap<DiskPath, Reversal>,
    private readonly present: Present,
    private readonly wishes: FileWishes,
  ) {}

  restore(path: DiskPath, { chain, wanted, overlaps, hasMarkers }: Reversal): void {
    const { present, remarks } = this;
    const [now, first] = [present.at(path), chain[0]];
    const isBlind = isOpaque(wanted) && chain.some(({ after }) => after.kind === "unknown");
    if (!first || (isSame(now, wanted) && !isBlind)) return;
    const role = roleOf(first);
    // Newer build output is worth more than older.
    if (overlaps && role === "generated") return;
    const needsContent = isBlind || !hasSameContent(now, wanted);
    const together = needsContent
      ? (chain.find((change) => change.together)?.together ?? this.groupAt(path, wanted))
      : undefined;
    if (together) this.groups.set(together, this.isEndSeen(path));
    const action: FileAction = { path, now, wanted, role, together };

    const problem = needsContent ? present.problemWith(wanted) : undefined;
    if (problem) action.movedFrom = isBlind ? undefined : present.placeOf(wanted);
    if (problem && (!action.movedFrom || action.movedFrom === path)) {
      if (wanted.unsaved === "cache" || role === "generated") remarks.toRegenerate.push(path);
      else remarks.lost.push({ path, text: problem });
      if (together && wanted.unsaved !== "cache") this.broken.add(together);
      return;
    }
    if (hasMarkers) remarks.overlaps.push({ path, text: CHANGED_SINCE, choice: "markers" });
    const isContested = this.wishes.contested?.has(path) && role !== "generated" && now.kind !== "folder";
    const text = overlaps
      ? CHANGED_SINCE
      : isContested && "may have been changed by another call that ran at the same time";
    // Git writes the index anew whenever it likes.
    const isHarmless = role === "git" && path.endsWith("/index");
    if (!text || isHarmless || this.mayReplace(path, text, together, overlaps)) this.actions.set(path, action);
  }

  /** Newer work cannot be told from a command's own, where nobody saw the command end. */
  private isEndSeen(path: DiskPath): boolean {
    return this.reversals.get(path)?.chain.at(-1)?.after.kind !== "unknown";
  }

  /** The groups that a step need not name: a database, and a `.git` that a named save holds as a whole. */
  private groupAt(path: DiskPath, wanted: Entry): DiskPath | undefined {
    const gitFolder = [...parentsOf(path)].find((parent) => parent.endsWith("/.git"));
    if (gitFolder) return this.reversals.has(gitFolder) && !this.isEndSeen(gitFolder) ? gitFolder : undefined;
    const database = databaseOf(path) ?? path;
    const isDatabase = this.present.isDatabase(database, database === path ? wanted : ABSENT);
    // A database that comes back must not meet the journals of another.
    const hasJournals = (): boolean =>
      journalsOf(database).some((journal) => this.reversals.has(journal) || exists(this.present.at(journal)));
    return isDatabase || (wanted.kind === "file" && database === path && hasJournals()) ? database : undefined;
  }

  /** Notes an overlap, and says whether the user's choice lets the undo go over it. */
  private mayReplace(
    path: DiskPath,
    text: string,
    together?: DiskPath,
    change?: FileChange,
    chosenFor = path,
  ): boolean {
    if (this.wishes.isSettled?.(path, this.present.at(path))) return true;
    const wish = this.wishes.choiceFor(chosenFor);
    const choice = wish === "markers" ? "leave" : wish;
    this.remarks.overlaps.push({ path, text, choice, change });
    if (choice === "leave" && together) this.broken.add(together);
    return choice !== "leave";
  }

  /** Files that belong together come back together or not at all, and never under a process that has them open. */
  completeGroups(): void {
    const { present, remarks, actions, broken } = this;
    for (const [together, isEndSeen] of this.groups) {
      const members = [together, ...journalsOf(together), ...present.below(together)].filter((path) =>
        exists(present.at(path)),
      );
      const user = broken.has(together) || GIT_FOLDER.test(together) ? undefined : present.userOf(members);
      const others = user || broken.has(together) ? [] : members.filter((member) => !this.reversals.has(member));
      for (const path of others) {
        if (present.at(together).kind === "folder") this.removeNewer(path, together, isEndSeen);
        else this.fitToDatabase(path, together);
      }
      if (!user && !broken.has(together)) continue;
      const dropped = new Set(
        [...actions.values()].flatMap((action) => (action.together === together ? action.path : [])),
      );
      for (const path of dropped) actions.delete(path);
      remarks.overlaps = remarks.overlaps.filter(({ path, choice }) => !dropped.has(path) || choice === "leave");
      if (user) remarks.inUse.push({ path: together, text: `${user} has it open` });
      else if (dropped.size > 0)
        remarks.kept.push({ path: together, text: "its files come back together or not at all" });
      broken.add(together);
    }
  }

  private removeNewer(path: DiskPath, together: DiskPath, isEndSeen: boolean): void {
    const now = this.present.at(path);
    if (path === together || (isEndSeen && now.kind !== "folder" && !this.mayReplace(path, "is newer", together)))
      return;
    this.actions.set(path, {
      path,
      now,
      wanted: ABSENT,
      together,
      role: GIT_FOLDER.test(together) ? "git" : undefined,
    });
  }

  /** A database's entry stands for its journals too, so they go when it is replaced, and what they hold has been judged. */
  private fitToDatabase(path: DiskPath, database: DiskPath): void {
    const now = this.present.at(path);
    if (path === database) {
      if (!this.predatesChanges(database, now)) this.broken.add(database);
    } else if (this.actions.has(database) || path.endsWith("-shm")) {
      this.actions.set(path, { path, now, wanted: ABSENT, together: database, role: "ignored" });
    }
  }

  /** An old journal fits a database only if that has not been written to since. */
  private predatesChanges(database: DiskPath, now: Entry): boolean {
    const positions = journalsOf(database).flatMap((path) => this.reversals.get(path)?.chain[0]?.position ?? []);
    return now.kind === "file" && positions.every((position) => (now.changed ?? 0) < position / 1000);
  }

  /** What the steps made is removed, unless it may hold something of which there is no other copy. */
  keepSomeCreated(): void {
    const { actions, remarks } = this;
    for (const { path, movedFrom } of [...actions.values()]) {
      if (!movedFrom || ![...this.broken].some((top) => `${movedFrom}/`.startsWith(`${top}/`))) continue;
      actions.delete(path);
      remarks.kept.push({ path: movedFrom, text: "it cannot be moved back now" });
    }
    const moved = new Set([...actions.values()].map(({ movedFrom }) => movedFrom));
    for (const { path, now, wanted, role, together } of [...actions.values()]) {
      const chain = this.reversals.get(path)?.chain ?? [];
      if (exists(wanted) || moved.has(path) || together || role === "git") continue;
      const unsaved = chain.at(-1)?.after.unsaved;
      const isUnseen = unsaved && (now.kind === "folder" || unsaved === "excluded");
      const text = isUnseen
        ? REASONS[unsaved]
        : now.kind !== "folder" && role !== "generated" && this.reasonToKeep(chain);
      if (!text) continue;
      actions.delete(path);
      remarks.overlaps = remarks.overlaps.filter((overlap) => overlap.path !== path);
      if (unsaved !== "cache" || !isUnseen) remarks.kept.push({ path, text });
    }
    for (const path of moved) {
      if (path && !actions.has(path)) actions.set(path, { path, now: this.present.at(path), wanted: ABSENT });
    }
  }

  private reasonToKeep(chain: readonly FileChange[]): string | undefined {
    if (this.remarks.lost.length > 0) return "it may have been made from what was not saved";
    return chain[0]?.wasMovedIn ? "it was moved here from a place that rtk does not see" : undefined;
  }

  /** Adds the folders that are missing above a file, and removes what stands in its place. */
  clearTheWay(): void {
    const { actions, present } = this;
    const moved = new Set([...actions.values()].map(({ movedFrom }) => movedFrom));
    const sound = new Set<DiskPath>();
    for (const action of [...actions.values()].filter(({ wanted }) => exists(wanted))) {
      const { path, now, wanted } = action;
      const namesake = exists(now) || wanted.kind === "folder" ? undefined : present.namesakeOf(path);
      const inside = now.kind === "folder" && wanted.kind !== "folder" && !moved.has(path) ? present.below(path) : [];
      const missing: DiskPath[] = [];
      for (const parent of parentsOf(path)) {
        const planned = actions.get(parent);
        if (sound.has(parent) || (planned?.wanted ?? present.at(parent)).kind === "folder") break;
        missing.push(parent);
      }
      const isInTheWay = (other: DiskPath): boolean => !actions.has(other) && exists(present.at(other));
      const obstacles = [...(namesake ? [namesake, ...present.below(namesake)] : []), ...inside, ...missing].filter(
        isInTheWay,
      );
      const isClear = obstacles.every(
        (other) =>
          present.at(other).kind === "folder" ||
          !this.isEndSeen(path) ||
          this.mayReplace(other, CHANGED_SINCE, undefined, undefined, path),
      );
      if (!isClear) {
        actions.delete(path);
        continue;
      }
      for (const other of obstacles) actions.set(other, { path: other, now: present.at(other), wanted: ABSENT });
      for (const folder of missing) {
        const there = present.at(folder);
        if (there.kind === "folder") actions.delete(folder);
        else actions.set(folder, { path: folder, now: there, wanted: { kind: "folder" } });
        sound.add(folder);
      }
    }
  }

  plan(): FilePlan {
    const { actions, groups, broken, present } = this;
    const companions = [...this.reversals].flatMap(([path, { chain, wanted }]): FileAction[] => {
      const together = chain.find((change) => change.together)?.together;
      const stays = together && groups.has(together) && !broken.has(together) && !actions.has(path) && exists(wanted);
      return stays ? [{ path, now: present.at(path), wanted, together }] : [];
    });
    return { actions: [...actions.values()], companions, ...this.remarks };
  }
}
