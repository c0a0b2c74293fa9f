import type { ContentWriter } from "../../store/content.ts";
import { logError } from "../../store/error-log.ts";
import type { IndexScan } from "../../store/head.ts";
import type { RepositoryState, StoredPath, Unsaved } from "../../store/history-format.ts";
import { keyOf } from "../../store/location.ts";
import { toStored } from "../../store/stored-paths.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { msLeftFor, OutOfTime } from "../../system/deadline.ts";
import { childOf, type DiskPath } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { entryAt } from "../disk.ts";
import { Git, type RepositoryPlaces, repositoryAt } from "../git/client.ts";
import { scanIndex } from "../git/index-scan.ts";
import { listTree, readRefs, readStashes, readStatus, type Status, stagesOf } from "../git/status.ts";
import { databaseOf } from "../journals.ts";
import { isJournal } from "../sqlite.ts";
import { type Listed, listingOf } from "./listing.ts";
import type { GitFolder } from "./survey.ts";

/** Each costs two runs of git in every checkpoint. One in which a call runs is read in any case. */
const MOST_REPOSITORIES = 50;
/** Git is called slow only if it had this long. */
const FAIR_CHANCE_MS = 3000;

export interface RepositoryOptions {
  root: DiskPath;
  writer: ContentWriter;
  /** The folders in which the call runs. */
  focus: readonly DiskPath[];
  /** False to take every repository for a plain folder. */
  usesGit: boolean;
  earlierStates: readonly RepositoryState[];
  earlierScans: ReadonlyMap<StoredPath, IndexScan>;
}

interface Entered {
  places: RepositoryPlaces;
  git: Git;
  status: Status;
  scan: IndexScan;
}

/** Reads the repositories that a survey comes upon. */
export class Repositories {
  readonly entered: Entered[] = [];
  wasSlow = false;

  constructor(private readonly options: RepositoryOptions) {}

  /** For a look outside any call, which takes nothing over from a checkpoint. */
  static afresh(root: DiskPath, writer: ContentWriter): Repositories {
    return new Repositories({ root, writer, focus: [], usesGit: true, earlierStates: [], earlierScans: new Map() });
  }

  /** As `SurveyRules.enterRepository`. */
  enter(workTree: DiskPath): Listed | Unsaved | undefined {
    const { root, writer, focus, usesGit, earlierScans } = this.options;
    const places = repositoryAt(workTree);
    if (!places) return undefined;
    const isNested = workTree !== root;
    // Other sessions work in other worktrees, each of which has a history of its own.
    if (isNested && places.gitDir !== places.commonDir) return "repository";
    const isWanted = !isNested || focus.some((folder) => isWithin(folder, workTree));
    if (!isWanted && this.entered.length >= MOST_REPOSITORIES) return "repository";
    if (!usesGit) return undefined;
    const allowedMs = msLeftFor("status");
    try {
      const git = new Git(places, { work: "status" });
      const status = readStatus(git);
      const scan = scanIndex(git, status.changed, earlierScans.get(toStored(places.gitDir, root)), writer);
      addCleanDatabases(git, workTree, status);
      this.entered.push({ places, git, status, scan });
      const tracked = status.changed.map(({ name }) => name);
      return listingOf([...tracked, ...scan.toVisit, ...status.untracked], status.ignored);
    } catch (error) {
      logError("taking a checkpoint", error, "git");
      if (!(error instanceof OutOfTime)) return undefined;
      this.wasSlow ||= allowedMs > FAIR_CHANCE_MS;
      return isNested ? "time" : undefined;
    }
  }

  scans(): [StoredPath, IndexScan][] {
    return this.entered.map(({ places, scan }) => [toStored(places.gitDir, this.options.root), scan]);
  }

  /** `gitFolders` are from the finished survey. */
  states(gitFolders: readonly GitFolder[]): RepositoryState[] {
    const { root, writer, earlierStates } = this.options;
    return this.entered.map(({ places, git, status: { head, branch, changed }, scan: { unvouched } }) => {
      const stored = (path: DiskPath): StoredPath => toStored(path, root);
      const own = gitFolders.filter(({ path }) => isWithin(places.commonDir, path) || isWithin(places.gitDir, path));
      const stamp = stampOf(own);
      const gitDir = stored(places.gitDir);
      const earlier = earlierStates.find((state) => state.gitDir === gitDir && state.stamp === stamp && own.length > 0);
      const readAnew = (): Pick<RepositoryState, "refs" | "stashes"> => {
        const later = git.with({ work: "comparing" });
        const refs = readRefs(later);
        return { refs: writer.addJson([...refs]), stashes: readStashes(later, refs) };
      };
      const { refs, stashes } = earlier ?? readAnew();
      const { identity } = entryAt(childOf(places.commonDir, "objects"));
      const where = { workTree: stored(places.workTree), gitDir, commonDir: stored(places.commonDir), identity };
      return { ...where, head, branch, changed, unvouched, refs, stashes, stamp };
    });
  }
}

export const stampOf = (gitFolders: readonly GitFolder[]): string =>
  keyOf(...gitFolders.flatMap(({ stamps }) => stamps));

/** Git calls a tracked database clean while its journal holds newer rows. */
function addCleanDatabases(git: Git, workTree: DiskPath, status: Status): void {
  const listed = [...status.changed.map(({ name }) => name), ...status.untracked, ...status.ignored];
  const journals = listed.filter((name) => databaseOf(name) && isJournal(childOf(workTree, name)));
  const clean = new Set(journals.flatMap((name): Bytes[] => [databaseOf(name) ?? name])).difference(new Set(listed));
  if (clean.size === 0 || !status.head) return;
  for (const [name, committed] of listTree(git, status.head, [...clean])) {
    status.changed.push({ name, committed, stages: stagesOf(committed) });
  }
}
