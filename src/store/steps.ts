import { isAbsolute, join } from "node:path";
import { ifReachable } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { readdirSync, rmSync } from "../system/fs.ts";
import { bytesOnDisk } from "./content.ts";
import type { History } from "./histories.ts";
import type { Position, Step, StepKind, StoredPath } from "./history-format.ts";
import { randomId } from "./location.ts";
import { readSealed, writeSealed } from "./records.ts";
import { fromStored, stepWithPaths, toStored } from "./stored-paths.ts";

/** A step in a log. All but its content is in its file's name, so that a long log is listed without being read. */
export interface LoggedStep {
  id: string;
  kind: StepKind;
  /** That of its last change. */
  position: Position;
  /** It changed something outside its project, or was started from there. */
  reachesOutside: boolean;
  history: History;
  path: string;
  /** Throws if it is damaged. */
  read(): Step;
}

const NAME = /^(\d+)-([\da-f]{6})-([a-z]+)(\.outside)?$/;
const POSITION_DIGITS = 17;

const sortable = (position: Position): string => `${position}`.padStart(POSITION_DIGITS, "0");

/** The names of a history's step files, as they were at one moment. */
export class StepFiles {
  private names: string[];

  constructor(readonly history: History) {
    this.names = ifReachable(() => readdirSync(join(history.folder, "steps"))) ?? [];
  }

  /** Newest first. A killed rewrite leaves two files of one step, of which the later counts. */
  after(position: Position): LoggedStep[] {
    const first = sortable(position + 1);
    const names = this.names.filter((name) => name > first).sort();
    const steps = new Map(names.flatMap((name) => this.logged(name) ?? []).map((step) => [step.id, step]));
    return [...steps.values()].sort((a, b) => b.position - a.position);
  }

  all(): LoggedStep[] {
    return this.after(-1);
  }

  freeId(): string {
    const id = randomId();
    return this.names.some((name) => name.includes(`-${id}-`)) ? this.freeId() : id;
  }

  /** Takes the place of an earlier version of the step, and gives what it adds on the disk. One with no change is removed. */
  write(id: string, step: Step, position: Position = lastPositionIn(step)): number {
    const stored = stepWithPaths(step, (path) => toStored(path, this.history.root));
    const paths = [...stored.files.map(({ path }) => path), ...stored.git.map(({ workTree }) => workTree)];
    if (paths.length === 0 && !step.takesBack) return this.remove(id);
    const name = `${sortable(position)}-${id}-${step.kind}${[stored.cwd, ...paths].some(isAbsolute) ? ".outside" : ""}`;
    const size = writeSealed(this.pathOf(name), stored);
    const isNew = !this.names.includes(name);
    this.remove(id, name);
    if (isNew) this.names.push(name);
    return isNew ? bytesOnDisk(size) : 0;
  }

  remove(id: string, except?: string): 0 {
    const gone = this.names.filter((name) => name !== except && name.includes(`-${id}-`));
    for (const name of gone) rmSync(this.pathOf(name), { force: true });
    if (gone.length > 0) this.names = this.names.filter((name) => !gone.includes(name));
    return 0;
  }

  private pathOf(name: string): string {
    return `${this.history.folder}/steps/${name}`;
  }

  private logged(name: string): LoggedStep | undefined {
    const [, position, id, kind, outside] = NAME.exec(name) ?? [];
    if (!id) return undefined;
    const [{ history }, path] = [this, this.pathOf(name)];
    let step: Step | undefined;
    const read = (): Step => {
      if (step) return step;
      const stored = readSealed<Step<StoredPath>>(path);
      if (!stored) throw new UserError(`step ${id} is damaged. \`rtk undo --purge ${id}\` removes it.`);
      step = stepWithPaths(stored, (name) => fromStored(name, history.root));
      return step;
    };
    return { id, kind: kind as StepKind, position: Number(position), reachesOutside: !!outside, history, path, read };
  }
}

const lastPositionIn = ({ files, git }: Step): Position =>
  [...files, ...git].reduce((last, { position }) => Math.max(last, position), 0);

/** Undefined for a damaged step. */
export function ifWhole(logged: LoggedStep): Step | undefined {
  try {
    return logged.read();
  } catch {
    return undefined;
  }
}
