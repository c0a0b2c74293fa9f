import { basename } from "node:path";
import type { KnownFolder } from "../../store/head.ts";
import type { Entry, FolderEntry, Role, Unsaved } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { type Bytes, ifReachable, namesIn, statsOf } from "../../system/byte-paths.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import type { Stats } from "../../system/fs.ts";
import { entryAt, otherSpelling } from "../disk.ts";
import { ABSENT } from "../entry.ts";
import { isBuildFile, isLikelyWork } from "../file-kinds.ts";
import { databaseOf } from "../journals.ts";
import type { UndoScope } from "../scope.ts";
import { isJournal, withJournals } from "../sqlite.ts";
import { stampOfFiles } from "./files-stamp.ts";
import type { Listed, Zone } from "./listing.ts";
import type { LookAhead } from "./look-ahead.ts";

/** A folder that was looked at. */
export interface SurveyedFolder {
  path: DiskPath;
  /** The object that its parent lists, to be given the folder's record. */
  entry: FolderEntry;
  folders: [Bytes, FolderEntry][];
  stamp: string;
  known: KnownFolder | undefined;
  /** All but its folders. Undefined if they are as `known` has them. */
  files: Map<Bytes, Entry> | undefined;
  /** The git folder that it is in. */
  gitFolder: GitFolder | undefined;
}

export interface GitFolder {
  path: DiskPath;
  /** Of all its folders. */
  stamps: string[];
  /** Its own folder of objects, and those of its submodules. */
  objects: [DiskPath, FolderEntry][];
}

export interface SurveyRules {
  scope: UndoScope;
  known: ReadonlyMap<DiskPath, KnownFolder>;
  lookAhead?: LookAhead;
  /** Whether a folder with this stamp may be taken as it was known. */
  isAsKnown(known: KnownFolder, stamp: string): boolean;
  /** For a folder with a `.git`: what git lists in it, why it is not looked at, or undefined to walk all of it. */
  enterRepository(workTree: DiskPath): Listed | Unsaved | undefined;
}

interface Visit extends Pick<SurveyedFolder, "path" | "entry" | "gitFolder"> {
  /** Undefined in a folder with clean files, where only what is listed is looked at. */
  zone: Zone | undefined;
  listed: Listed | undefined;
}

/** Should time run out, it is on the later ones. */
const ORDER: readonly (Zone | undefined)[] = [undefined, "git", "work", "ignored", "cache", "generated"];
/** In a git folder, these hold large files or another program's data. */
const NOT_GITS_OWN = /^(lfs|annex|rtk|fsmonitor--daemon)$/;

/** Looks at the names, sizes and times of all that git could not give back. It reads no content. */
export class FolderSurvey {
  /** Each comes after its parent. */
  readonly folders: SurveyedFolder[] = [];
  readonly gitFolders: GitFolder[] = [];
  /** The folders for which there was no time. */
  readonly unlooked: DiskPath[] = [];
  highestInode = 0;
  private readonly queues = ORDER.map((): Visit[] => []);

  constructor(private readonly rules: SurveyRules) {}

  /** Gives the entry of a folder that `run` is to walk. */
  add(path: DiskPath, zone: Zone, listed?: Listed): Entry {
    const entry = entryAt(path);
    if (entry.kind === "folder") this.enqueue({ path, entry, zone, listed, gitFolder: undefined });
    return entry;
  }

  run(): void {
    for (let visit = this.next(); visit; visit = this.next()) {
      visit.entry.unsaved = msLeftFor("walking") > 0 ? this.visit(visit) : "time";
      if (visit.entry.unsaved === "time") this.unlooked.push(visit.path);
    }
  }

  private next(): Visit | undefined {
    return this.queues.find((queue) => queue.length > 0)?.pop();
  }

  private enqueue(visit: Visit): void {
    if (visit.zone === "git" && !visit.gitFolder) {
      visit.gitFolder = { path: visit.path, stamps: [], objects: [] };
      this.gitFolders.push(visit.gitFolder);
    }
    if (visit.zone && visit.zone !== "work" && visit.zone !== "cache") visit.entry.role = visit.zone;
    this.queues[ORDER.indexOf(visit.zone)]?.push(visit);
  }

  /** Says why, if the folder is not looked at. */
  private visit(start: Visit): Unsaved | undefined {
    const { scope, enterRepository } = this.rules;
    const { path } = start;
    let { zone, listed } = start;
    if (this.isAsLookedAtAhead(start)) return undefined;
    const names = ifReachable(() => namesIn(path));
    const isTop = this.folders.length === 0;
    if (zone && zone !== "git" && !isTop) {
      if (zone === "cache" && scope.includes(path, true)) zone = "ignored";
      else if (zone === "cache" || scope.isCache(path, names)) zone = "cache";
      // A build fetches the repositories in its folder anew.
      else if (zone === "generated" && names?.includes(".git")) zone = "cache";
      if (zone === "cache" && !scope.includesBelow(path)) return "cache";
    }
    if (!names) return "unreadable";
    if (zone && zone !== "git" && names.includes(".git")) {
      const answer = enterRepository(path);
      if (typeof answer === "string") return answer;
      if (answer) [zone, listed] = [undefined, answer];
    }
    this.look({ ...start, zone, listed }, names);
    return undefined;
  }

  /** Takes a folder as it was known, if another thread has found it so. */
  private isAsLookedAtAhead({ path, entry, zone, listed, gitFolder }: Visit): boolean {
    const [ahead, known] = [this.rules.lookAhead?.take(path), this.rules.known.get(path)];
    if (!ahead || !known || !zone || gitFolder || listed?.children.size) return false;
    const stamp = keyOf(`${ahead.stamp}`, zone);
    if (!this.rules.isAsKnown(known, stamp)) return false;
    this.highestInode = Math.max(this.highestInode, ahead.highestInode);
    this.folders.push({ path, entry, folders: [], stamp, known, files: undefined, gitFolder });
    return true;
  }

  private look(visit: Visit, all: Bytes[]): void {
    const { path, entry, zone, listed, gitFolder } = visit;
    const names = zone ? all.sort() : namesListed(all, listed);
    const folders: SurveyedFolder["folders"] = [];
    if (!zone) entry.isPartial = true;
    const files: Found[] = [];
    const prefix = childOf(path, "");
    const spelled = zone ? undefined : new Set(all);
    let labels = `${zone}`;
    for (const typed of names) {
      // A volume that ignores case finds a file under the name that it had before it was renamed.
      const name = !spelled || spelled.has(typed) ? typed : spelling(prefix, typed, spelled);
      if (name !== typed) files.push({ name: typed, stats: undefined, zone });
      const stats = name === undefined ? undefined : statsOf(prefix + name);
      if (name === undefined || !stats || (name !== typed && listed?.children.has(name))) continue;
      const below = listed?.children.get(typed);
      const own = name === ".git" ? "git" : (below?.zone ?? zone);
      if (below) labels += `/${name}/${own}`;
      if (stats.ino > this.highestInode) this.highestInode = stats.ino;
      if (stats.isDirectory())
        folders.push([name, this.addFolder(visit, name, stats, { zone: own, listed: below }, names)]);
      else if (zone !== "git" || !name.endsWith(".lock")) files.push({ name, stats, zone: own });
    }
    const stamp = keyOf(`${stampOfFiles(files)}`, labels);
    const known = this.rules.known.get(path);
    const isAsKnown = known !== undefined && this.rules.isAsKnown(known, stamp);
    gitFolder?.stamps.push(path + stamp);
    const fresh = isAsKnown ? undefined : this.entriesOf(path, files);
    this.folders.push({ path, entry, folders, stamp, known, files: fresh, gitFolder });
  }

  private addFolder(
    parent: Visit,
    name: Bytes,
    stats: Stats,
    place: Pick<Visit, "zone" | "listed">,
    siblings: readonly Bytes[],
  ): FolderEntry {
    const path = childOf(parent.path, name);
    const entry = entryAt(path, stats) as FolderEntry;
    const { gitFolder } = parent;
    const isInGitDir = gitFolder !== undefined && siblings.includes("HEAD") && siblings.includes("config");
    if (isInGitDir && name === "objects") gitFolder.objects.push([path, Object.assign(entry, { role: "git" })]);
    else if (isInGitDir && NOT_GITS_OWN.test(name)) Object.assign(entry, { role: "git", unsaved: "cache" });
    else if (!(gitFolder && isOthersWorktree(parent, name))) this.enqueue({ path, entry, gitFolder, ...place });
    else Object.assign(entry, { role: "git", unsaved: "cache" });
    return entry;
  }

  private entriesOf(folder: DiskPath, found: readonly Found[]): Map<Bytes, Entry> {
    const entries = new Map<Bytes, Entry>();
    const databases = new Set<Bytes>();
    for (const { name, stats, zone } of found) {
      const path = childOf(folder, name);
      const database = databaseOf(name);
      if (database !== undefined && isJournal(path)) databases.add(database);
      else if (!stats) entries.set(name, ABSENT);
      else {
        const entry = entryAt(path, stats);
        if (entry.kind === "absent") continue;
        const isIncluded = this.rules.scope.includes(path);
        entry.role = roleOf(
          name,
          isIncluded && (zone === "generated" || zone === "cache") ? "ignored" : zone,
          isIncluded,
        );
        if (entry.kind === "file" && zone === "cache" && !isIncluded) entry.unsaved = "cache";
        if (entry.kind === "file" && zone !== "git" && this.rules.scope.excludes(path)) entry.unsaved = "excluded";
        entries.set(name, entry);
      }
    }
    for (const name of databases) {
      const entry = entries.get(name);
      if (entry) entries.set(name, withJournals(childOf(folder, name), entry));
    }
    return entries;
  }
}

interface Found {
  name: Bytes;
  /** Undefined for a tracked file that is gone. */
  stats: Stats | undefined;
  zone: Zone | undefined;
}

const namesListed = (names: readonly Bytes[], listed: Listed | undefined): Bytes[] =>
  [...(listed?.children.keys() ?? []), ...(names.includes(".git") ? [".git"] : [])].sort();

const spelling = (prefix: Bytes, name: Bytes, names: Iterable<Bytes>): Bytes | undefined =>
  statsOf(prefix + name) && otherSpelling(name, names);

/** A linked worktree's project takes in the shared git folder, but not the index of every other worktree. */
const isOthersWorktree = ({ path, listed }: Visit, name: Bytes): boolean =>
  basename(path) === "worktrees" && listed !== undefined && !listed.children.has(name);

function roleOf(name: Bytes, zone: Zone | undefined, isIncluded: boolean): Role | undefined {
  if (zone === undefined || zone === "work") return undefined;
  if (zone === "git") return "git";
  const isOutput = zone === "ignored" ? isBuildFile(name) : !isLikelyWork(name);
  return isOutput && !isIncluded ? "generated" : "ignored";
}
