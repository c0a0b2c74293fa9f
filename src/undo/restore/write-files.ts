import type { Entry, FileEntry } from "../../store/history-format.ts";
import { ifReachable, namesIn, onDisk, statsOf } from "../../system/byte-paths.ts";
import { childOf, type DiskPath, parentOf, parentsOf } from "../../system/disk-path.ts";
import { messageOf } from "../../system/errors.ts";
import * as fs from "../../system/fs.ts";
import type { Contents } from "../contents.ts";
import { Disk } from "../disk.ts";
import { exists, hasSameContent } from "../entry.ts";
import { linkObjects } from "../git/kept-objects.ts";
import { roomOnDisk } from "../state/saver.ts";
import { parkedName } from "./look.ts";
import type { FileAction, Remark } from "./plan-files.ts";
import { UNLIMITED } from "./write-git.ts";

/** Past this much, files that were saved as links are linked back, which takes neither time nor space. */
const MOST_COPIED_BYTES = 256 << 20;

/**
 * Carries out the actions, and gives those that failed. Each file is written under `partName` first, and so appears
 * whole or not at all. A second try must use the same name, to clear away what a killed one has left.
 */
export function writeFiles(actions: readonly FileAction[], contents: Contents, partName: string): Remark[] {
  const writer = new FileWriter(actions, contents, partName);
  writer.run();
  return [...writer.failures].map(([path, text]) => ({ path, text }));
}

class FileWriter {
  readonly failures = new Map<DiskPath, string>();
  private readonly parentsFirst: FileAction[];
  private readonly planned: Set<DiskPath>;
  /** Files that are ready under another name. */
  private readonly waiting = new Map<FileAction, DiskPath>();
  /** Paths that must stay as they are, because something that they depend on has failed. */
  private readonly frozen = new Set<DiskPath>();
  private readonly linksBack: boolean;

  constructor(
    actions: readonly FileAction[],
    private readonly contents: Contents,
    private readonly partName: string,
  ) {
    this.parentsFirst = actions.toSorted((a, b) => a.path.length - b.path.length);
    this.planned = new Set(actions.map(({ path }) => path));
    const linked = actions.flatMap(({ wanted }) => (wanted.kind === "file" && wanted.isLinked ? wanted : []));
    const [bytes, source] = [
      linked.reduce((sum, { size }) => sum + size, 0),
      linked[0] && contents.heldPath(linked[0]),
    ];
    this.linksBack = !!source && bytes > Math.min(MOST_COPIED_BYTES, roomOnDisk(source).forSmall / 2);
  }

  run(): void {
    const all = this.parentsFirst;
    const moves = all.filter(({ movedFrom }) => movedFrom);
    const wanting = (...kinds: Entry["kind"][]): FileAction[] =>
      all.filter(({ wanted, movedFrom }) => !movedFrom && kinds.includes(wanted.kind));
    this.each(all, ({ path, now }) => now.kind === "folder" && openFolder(path, now));
    this.stageGroups(wanting("file").filter(({ together }) => together));
    // All are taken away before any is put back, since two files may have swapped their names.
    this.each(moves, (action) => this.park(action));
    for (const { path, movedFrom } of moves) if (movedFrom && this.failures.has(path)) this.frozen.add(movedFrom);
    const disk = new Disk();
    // Before any write, since a name that goes may be the same to the volume as one that comes.
    this.each(wanting("absent").reverse(), (action) => remove(action, disk));
    this.each(wanting("folder"), (action) => this.makeFolder(action));
    this.each(moves, (action) => this.putInPlace(action, this.waiting.get(action)));
    this.each(wanting("file", "link"), (action) => this.replace(action));
    // Last, because a folder may be read-only.
    this.each(wanting("folder").reverse(), ({ path, wanted }) => setAttributes(path, wanted, false));
    for (const [{ movedFrom }, part] of this.waiting) if (!movedFrom) fs.rmSync(onDisk(part), { force: true });
  }

  private each(actions: readonly FileAction[], act: (action: FileAction) => void): void {
    const { failures, frozen } = this;
    for (const action of actions.filter(({ path }) => !failures.has(path) && !frozen.has(path))) {
      try {
        // Otherwise a file could be written through a link that has taken its folder's place.
        if (
          failures.size > 0 &&
          exists(action.wanted) &&
          parentsOf(action.path).some((parent) => failures.has(parent))
        ) {
          throw new Error("its folder could not be restored");
        }
        act(action);
      } catch (error) {
        failures.set(action.path, messageOf(error).replace(/, \w+( '.*)?$/s, ""));
      }
    }
  }

  /** A folder above a path that is there and that this undo leaves alone. */
  private steadyFolderAbove(path: DiskPath): DiskPath {
    return (
      parentsOf(path).find((parent) => !this.planned.has(parent) && statsOf(parent)?.isDirectory()) ?? parentOf(path)
    );
  }

  /** All files of a group are written before any is changed, so that a full disk leaves the group as it was. */
  private stageGroups(members: readonly FileAction[]): void {
    const numbers = new Map(members.map((action, at) => [action, at]));
    this.each(members, (action) => {
      if (hasSameContent(action.now, action.wanted)) return;
      const part = childOf(
        this.steadyFolderAbove(action.together ?? action.path),
        `${this.partName}${numbers.get(action)}`,
      );
      this.waiting.set(action, part);
      this.writePart(action, part);
    });
    const failed = new Set(members.flatMap(({ path, together }) => (this.failures.has(path) && together) || []));
    for (const { path, together } of this.parentsFirst) if (together && failed.has(together)) this.frozen.add(path);
  }

  private park(action: FileAction): void {
    const { movedFrom = action.path, wanted } = action;
    const parked = childOf(this.steadyFolderAbove(movedFrom), parkedName(wanted));
    if (parked !== movedFrom) fs.renameSync(onDisk(movedFrom), onDisk(parked));
    this.waiting.set(action, parked);
  }

  private makeFolder({ path, wanted }: FileAction): void {
    const stats = statsOf(path);
    const namesake = stats?.isDirectory() && new Disk().namesakeOf(path);
    if (namesake && parentOf(namesake) === parentOf(path)) fs.renameSync(onDisk(namesake), onDisk(path));
    if (stats && !stats.isDirectory()) fs.unlinkSync(onDisk(path));
    if (!stats?.isDirectory()) fs.mkdirSync(onDisk(path), { mode: wanted.mode === undefined ? 0o777 : 0o700 });
    const key = wanted.kind === "folder" && wanted.keptObjects;
    for (const source of key ? this.contents.keptObjects().filter((kept) => kept.endsWith(`/${key}`)) : []) {
      for (const name of ["info", "pack"]) fs.mkdirSync(onDisk(childOf(path, name)), { recursive: true });
      if (linkObjects(source, path, { ...UNLIMITED, folderMode: 0o777 }))
        throw new Error("its objects could not be copied");
    }
  }

  private replace(action: FileAction): void {
    const { path, now, wanted } = action;
    if (now.kind === "file" && hasSameContent(now, wanted) && statsOf(path)) {
      setAttributes(path, wanted, false);
      return;
    }
    const part = this.waiting.get(action) ?? childOf(parentOf(path), this.partName);
    try {
      if (!this.waiting.has(action)) this.writePart(action, part);
      this.putInPlace(action, part);
    } catch (error) {
      fs.rmSync(onDisk(part), { force: true });
      throw error;
    }
  }

  private putInPlace({ path, wanted }: FileAction, part: DiskPath = path): void {
    const stats = statsOf(path);
    if (stats?.isDirectory()) fs.rmdirSync(onDisk(path));
    else if (stats && wanted.kind === "folder") fs.unlinkSync(onDisk(path));
    fs.renameSync(onDisk(part), onDisk(path));
  }

  private writePart({ now, wanted }: FileAction, part: DiskPath): void {
    fs.rmSync(onDisk(part), { force: true });
    if (wanted.kind === "link") fs.symlinkSync(onDisk(wanted.target), onDisk(part));
    else if (wanted.kind === "file" && !this.writeContent(wanted, part)) return;
    // Over a newer file, an old time would keep build tools from seeing the change.
    setAttributes(part, wanted, !exists(now));
  }

  /** False if the part is the saved file itself, which has its attributes. */
  private writeContent(wanted: FileEntry, part: DiskPath): boolean {
    const held = this.contents.heldPath(wanted);
    if (held && wanted.isLinked && (this.linksBack || ((wanted.mode ?? 0) & 0o400) === 0)) {
      fs.linkSync(held, onDisk(part));
      return false;
    }
    if (held) fs.copyFileSync(held, onDisk(part), fs.constants.COPYFILE_FICLONE);
    else {
      const file = fs.openSync(onDisk(part), "wx", wanted.mode === undefined ? 0o666 : 0o600);
      try {
        for (const piece of this.contents.pieces(wanted)) fs.writeFileSync(file, piece);
      } finally {
        fs.closeSync(file);
      }
    }
    return true;
  }
}

function openFolder(path: DiskPath, { mode = 0o700 }: Entry): void {
  if ((mode & 0o700) !== 0o700) ifReachable(() => fs.chmodSync(onDisk(path), mode | 0o700));
}

/** A folder that still holds something stays, unless it is one of git's objects, which the history keeps. */
function remove({ path, now }: FileAction, disk: Disk): void {
  const { kind } = disk.at(path);
  if (kind === "absent") return;
  if (kind !== "folder") fs.unlinkSync(onDisk(path));
  else if (now.kind === "folder" && now.keptObjects) fs.rmSync(onDisk(path), { recursive: true });
  else if (namesIn(path).length === 0) fs.rmdirSync(onDisk(path));
}

function setAttributes(path: DiskPath, { kind, mode, uid, gid, modified }: Entry, withTime: boolean): void {
  // Only root may give a file away, and only the owner may change a folder that was there already.
  if (uid !== undefined && gid !== undefined) ifReachable(() => fs.lchownSync(onDisk(path), uid, gid));
  if (kind !== "link" && mode !== undefined) ifReachable(() => fs.chmodSync(onDisk(path), mode));
  if (withTime && modified !== undefined) ifReachable(() => fs.lutimesSync(onDisk(path), new Date(), modified / 1000));
}
