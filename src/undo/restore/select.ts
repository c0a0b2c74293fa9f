import { ifWhole, type StoredStep } from "../../store/steps.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { UserError } from "../../system/errors.ts";
import { isWithin } from "../../system/folders.ts";
import { isDestructive } from "../history.ts";
import type { Selection } from "./undo.ts";

export interface Wish {
  ids: readonly string[];
  to: string | undefined;
  file: Bytes | undefined;
}

const LIST = "`rtk undo --list` shows the steps that are kept.";

/** The steps that a command line means. `own` is the project's history, and `all` that of every project. */
export function selectSteps({ ids, to, file }: Wish, own: StoredStep[], all: () => StoredStep[]): Selection {
  if (to !== undefined) return { steps: stepsSince(to, own, all), file };
  if (ids.length > 0) return { steps: stepsWithIds(ids, all()), file };
  // A damaged step throws here, so that no older one is taken back in its place.
  const step = own.find((stored) => (file ? changes(stored, file) : isDestructive(stored.read())));
  if (!step) throw new UserError(nothingToUndo(file, own, all));
  const { unfinished } = step.read();
  if (!unfinished || file) return { steps: [step], file };
  return { steps: stepsWithIds(unfinished.ids, all()), file: unfinished.file, interrupted: step };
}

export function stepsWithIds(ids: readonly string[], history: readonly StoredStep[]): StoredStep[] {
  return [...new Set(ids)]
    .map((id) => {
      const step = history.find((stored) => stored.id === id);
      if (!step) throw new UserError(`no step has the id ${id}. ${LIST}`);
      return step;
    })
    .sort((a, b) => b.time - a.time);
}

function stepsSince(id: string, own: StoredStep[], all: () => StoredStep[]): StoredStep[] {
  const at = own.findIndex((step) => step.id === id);
  if (at < 0 && stepsWithIds([id], all())) throw new UserError(`step ${id} is of another project. Run rtk undo there.`);
  return own.slice(0, at + 1).filter((step) => step.id === id || !isUnconfirmed(step));
}

export const isUnconfirmed = (step: StoredStep): boolean => ifWhole(step)[0]?.doubt === "unconfirmed";

const changes = (step: StoredStep, file: Bytes): boolean =>
  !isUnconfirmed(step) && step.read().changes.some(({ path }) => isWithin(path, file));

function nothingToUndo(file: Bytes | undefined, own: readonly StoredStep[], all: () => StoredStep[]): string {
  if (own.length > 0) {
    return `nothing to undo: no step of this project ${file ? "changed that path" : "deleted or overwrote anything"}. ${LIST}`;
  }
  return `nothing to undo: ${all().length > 0 ? "no step of this project. `rtk undo --list --all` shows others" : "no steps"}.`;
}
