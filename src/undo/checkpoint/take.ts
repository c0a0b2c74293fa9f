import { basename, join } from "node:path";
import type { Config } from "../../config/config.ts";
import { logError } from "../../store/error-log.ts";
import type { Checkpoint, FileStates, LeftOut, RegularFile, Role } from "../../store/step-format.ts";
import { keepCheckpoint, latestCheckpoint, type ProjectStore } from "../../store/steps.ts";
import { type Bytes, toBytes } from "../../system/byte-paths.ts";
import { storeRoots } from "../../system/folders.ts";
import { OutOfTime } from "../../system/helper-program.ts";
import { Copier } from "../copier.ts";
import { stateReader, walk } from "../file-state.ts";
import type { Git } from "../git/client.ts";
import { SUBMODULE_MODE } from "../git/state.ts";
import { Exclusions, looksGenerated, megabytes } from "../left-out.ts";
import { scanIndex } from "./index-scan.ts";
import { gitOf, operationPaths, readStatus, submodulesOf } from "./status.ts";

/** How many files and folders a checkpoint looks at. */
const MOST = { untracked: 20_000, outsideGit: 10_000, ignored: 1000, inIgnoredFolder: 200 };
const LARGEST_IGNORED = 4 << 20;
/** After git has run out of time, the project is read as a plain folder for this long. */
const GIT_PAUSE_MS = 600_000;

export interface CheckpointOptions {
  /** For the end of a step: the checkpoint at its start, which this one is taken like. */
  after?: Checkpoint;
}

/** Notes the state of a project, and saves the content that git could not give back. */
export function takeCheckpoint(
  store: ProjectStore,
  settings: Config["undo"],
  { after }: CheckpointOptions = {},
): Checkpoint {
  const earlier = latestCheckpoint(store);
  const time = Date.now();
  let { gitWasSlow } = earlier ?? {};
  const usesGit = after ? after.repository !== undefined : time - (gitWasSlow ?? 0) > GIT_PAUSE_MS;
  const git = usesGit ? gitOf(store.project) : undefined;
  let survey = new Survey(store.project, settings);
  let tracked: Pick<Checkpoint, "repository" | "scan"> = {};
  try {
    if (git) tracked = surveyRepository(git, survey, earlier, after !== undefined);
  } catch (error) {
    logError("taking a checkpoint", error, "git");
    if (error instanceof OutOfTime) gitWasSlow = time;
    survey = new Survey(store.project, settings);
  }
  if (!tracked.repository) survey.add([store.project], { most: MOST.outsideGit });

  const { files, partial } = survey;
  const copier = new Copier(store.folder, earlier);
  // The other half is for what steps have replaced.
  let room = megabytes(settings.maxMegabytes) / 2;
  for (const { path, state, largest } of survey.inOrderOfWorth()) {
    files[path] =
      state.size <= largest && state.size > room ? { ...state, leftOut: "room" } : copier.save(path, state, largest);
    if (!files[path].leftOut) room -= state.size;
  }
  const checkpoint = { time, files, partial, ...tracked, gitWasSlow };
  try {
    keepCheckpoint(store, checkpoint);
  } catch (error) {
    // It only spares the next one some reading.
    logError("taking a checkpoint", error);
  }
  return checkpoint;
}

function surveyRepository(
  git: Git,
  survey: Survey,
  earlier: Checkpoint | undefined,
  endsStep: boolean,
): Pick<Checkpoint, "repository" | "scan"> {
  const { gitDir, workTree } = git.repository;
  const { repository, untracked, ignored } = readStatus(git);
  const generated = (path: Bytes): boolean => looksGenerated(path, workTree);
  const changed = repository.entries.filter(
    ({ stages, committed }) => !(stages[0] ?? committed)?.startsWith(SUBMODULE_MODE),
  );

  survey.add(operationPaths(gitDir), { role: "operation" });
  survey.add(submodulesOf(workTree), {});
  // First, so that they keep their own limits where they lie in an untracked folder.
  const likelyWorkFirst = ignored.toSorted((a, b) => Number(generated(a)) - Number(generated(b)));
  survey.add(likelyWorkFirst, { most: MOST.ignored, mostInEach: MOST.inIgnoredFolder, ignored: true });
  survey.add(
    changed.map(({ path }) => join(workTree, path)),
    { mostInEach: MOST.untracked },
  );
  survey.add(untracked, { most: MOST.untracked });
  const scan = endsStep ? earlier?.scan : scanIndex(git, survey.files, earlier?.scan);
  // At a step's end an old scan may name files that its start took for clean, and that would then look new.
  if (!endsStep) survey.add(scan?.inexact ?? [], {});
  return { repository, scan };
}

interface Group {
  most?: number;
  mostInEach?: number;
  ignored?: boolean;
  role?: Role;
}

interface FileToSave {
  path: Bytes;
  state: RegularFile;
  largest: number;
}

/** Lists files and folders, within limits. */
class Survey {
  readonly files: FileStates = {};
  partial = false;
  private readonly toSave: FileToSave[] = [];
  private readonly exclusions: Exclusions;
  private readonly stores = storeRoots().map(toBytes);
  private readonly stateOf = stateReader();

  constructor(
    private readonly project: Bytes,
    private readonly settings: Config["undo"],
  ) {
    this.exclusions = new Exclusions(project, settings);
  }

  add(starts: readonly Bytes[], { most = Infinity, mostInEach = Infinity, ignored, role: given }: Group): void {
    const largest = Math.min(megabytes(this.settings.maxFileMegabytes), ignored ? LARGEST_IGNORED : Infinity);
    this.partial ||= starts.length > most;
    let left = most - starts.length;
    for (const start of starts.slice(0, most)) {
      let leftHere = mostInEach;
      const leftOutOf = (folder: Bytes, names: () => Bytes[]): LeftOut | undefined => {
        const reason = this.files[folder] ? "many" : this.reasonToSkip(folder, names);
        if (reason || names().length > Math.min(left, leftHere)) return reason ?? "many";
        left -= names().length;
        leftHere -= names().length;
        return undefined;
      };
      for (const [path, found] of walk(start, leftOutOf, this.stateOf(start))) {
        if (this.files[path] || (given && found.kind === "absent")) continue;
        const role = ignored && looksGenerated(path, this.project) ? "generated" : given;
        const state = this.exclusions.mark(path, role ? { ...found, role } : found);
        this.files[path] = state;
        if (state.kind === "file" && !state.leftOut) this.toSave.push({ path, state, largest });
      }
    }
  }

  /** Should the budget run out, it is on build output and large files. */
  inOrderOfWorth(): FileToSave[] {
    const isGenerated = ({ state }: FileToSave): number => Number(state.role === "generated");
    return this.toSave.sort((a, b) => isGenerated(a) - isGenerated(b) || a.state.size - b.state.size);
  }

  private reasonToSkip(folder: Bytes, names: () => Bytes[]): LeftOut | undefined {
    if (folder === this.project) return undefined;
    if (this.stores.includes(folder)) return "cache";
    const reason = this.exclusions.ofFolder(folder, names);
    return reason ?? (basename(folder) === ".git" || names().includes(".git") ? "repository" : undefined);
  }
}
