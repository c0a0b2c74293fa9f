import { basename, dirname, join } from "node:path";
import { type Bytes, ifReachable, toText } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { isWithin } from "../system/folders.ts";
import { existsSync, mkdirSync, readdirSync, rmSync } from "../system/fs.ts";
import { isInProject } from "../system/project.ts";
import { keyOf, preciseTime } from "./calls.ts";
import { OWNER_ONLY_FOLDER, openArea, randomId, readableFolders } from "./location.ts";
import { readJsonFile, writeJsonFile } from "./records.ts";
import { type Checkpoint, STEPS_AREA, type Step } from "./step-format.ts";

/** A project's folder in one store. */
export interface ProjectStore {
  project: Bytes;
  folder: string;
}

export interface StoredStep {
  id: string;
  /** What the names of its content count from. */
  folder: string;
  /** Unknown for a snapshot. */
  project?: Bytes;
  /** Whether `Step.elsewhere` is set, which is in its file's name. */
  isElsewhere?: boolean;
  /** The agent may still report its real end. That is in its file's name too. */
  isProvisional?: boolean;
  /** When it ended. */
  time: number;
  /** Throws if it is damaged. */
  read(): Step;
  remove(): void;
}

const STEP_NAME = /^(\d+)-([0-9a-f]{6})(\.provisional)?(\.elsewhere)?\.json$/;
const CHECKPOINT = "checkpoint.json";

export function newStepId(store: ProjectStore): string {
  const id = randomId();
  return namesOf(join(store.folder, "steps")).some((name) => name.includes(`-${id}.`)) ? newStepId(store) : id;
}

/** Throws if the store at `root` cannot be used. */
export function openProjectStore(root: string, project: Bytes): ProjectStore {
  const folder = join(openArea(root, STEPS_AREA), keyOf(project));
  if (!existsSync(join(folder, "project"))) {
    mkdirSync(join(folder, "steps"), { recursive: true, mode: OWNER_ONLY_FOLDER });
    writeJsonFile(join(folder, "project"), { project });
  }
  return { project, folder };
}

export const allProjectStores = (): ProjectStore[] =>
  readableFolders(STEPS_AREA).flatMap((area) =>
    namesOf(area).flatMap((name) => {
      const folder = join(area, name);
      const project = readJsonFile<ProjectStore>(join(folder, "project"))?.project;
      return project ? [{ project, folder }] : [];
    }),
  );

/** Newest first. */
export function listSteps(store: ProjectStore): StoredStep[] {
  // Several hooks may end one call at once, and each writes it.
  const versions = [...Map.groupBy(versionsIn(store), ({ id }) => id).values()];
  const steps = versions.flatMap((same) => {
    const best = same.find(({ isProvisional }) => !isProvisional) ?? same[0];
    return best ? { ...best, remove: () => removeAll(same) } : [];
  });
  return steps.sort((a, b) => b.time - a.time);
}

export const removeProvisional = (store: ProjectStore, id: string): void =>
  removeAll(versionsIn(store).filter((stored) => stored.id === id && stored.isProvisional));

function removeAll(steps: readonly StoredStep[]): void {
  for (const step of steps) step.remove();
}

/** None for a damaged step. */
export function ifWhole(stored: StoredStep): Step[] {
  try {
    return [stored.read()];
  } catch {
    return [];
  }
}

function versionsIn(store: ProjectStore): StoredStep[] {
  const steps = namesOf(join(store.folder, "steps")).flatMap((name) => {
    const [, time, id] = STEP_NAME.exec(name) ?? [];
    return id ? [storedStep(store, id, Number(time) / 1000, `${store.folder}/steps/${name}`)] : [];
  });
  return steps.sort((a, b) => b.time - a.time);
}

function storedStep({ project, folder }: ProjectStore, id: string, time: number, path: string): StoredStep {
  let step: Step | undefined;
  const read = (): Step => {
    step ??= readJsonFile<Step>(path);
    if (!Array.isArray(step?.changes)) throw new UserError(`step ${id} is damaged: ${path} cannot be read`);
    return step;
  };
  const marks = {
    isElsewhere: path.endsWith(".elsewhere.json"),
    isProvisional: basename(path).includes(".provisional"),
  };
  return { project, folder, id, time, ...marks, read, remove: () => rmSync(path, { force: true }) };
}

export const lacksReportedEnd = ({ doubt }: Step): boolean => doubt === "late" || doubt === "unconfirmed";

/** Takes the place of an earlier version of the same step, but a provisional one never that of a final one. */
export function writeStep(store: ProjectStore, id: string, step: Step): void {
  const isProvisional = lacksReportedEnd(step);
  const earlier = versionsIn(store).filter((stored) => stored.id === id && (stored.isProvisional || !isProvisional));
  const within = commonFolder([
    ...step.changes.map(({ path }) => path),
    ...step.git.map(({ before }) => `${before.repository.workTree}/.`),
  ]);
  const elsewhere = isInProject(toText(within), toText(store.project)) ? undefined : within;
  const name = `${Math.round(preciseTime() * 1000)}-${id}${isProvisional ? ".provisional" : ""}${elsewhere ? ".elsewhere" : ""}.json`;
  writeJsonFile(join(store.folder, "steps", name), { ...step, elsewhere });
  removeAll(earlier);
}

function commonFolder(paths: readonly Bytes[]): Bytes {
  let common = dirname(paths[0] ?? "/");
  for (const path of paths) while (!isWithin(path, common) && common !== dirname(common)) common = dirname(common);
  return common;
}

export const latestCheckpoint = ({ folder }: ProjectStore): Checkpoint | undefined =>
  readJsonFile(join(folder, CHECKPOINT));

export const keepCheckpoint = ({ folder }: ProjectStore, checkpoint: Checkpoint): void =>
  writeJsonFile(join(folder, CHECKPOINT), checkpoint);

export const forgetCheckpoint = ({ folder }: ProjectStore): void => rmSync(join(folder, CHECKPOINT), { force: true });

const namesOf = (folder: string): string[] => ifReachable(() => readdirSync(folder)) ?? [];
