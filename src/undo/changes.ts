import type { FileChange, Step } from "../store/history-format.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { exists, isSame, roleOf } from "./entry.ts";

/** By path, oldest first. A change that two steps share counts once. */
export function chainsOf(changes: readonly FileChange[]): Map<DiskPath, FileChange[]> {
  const chains = new Map<DiskPath, FileChange[]>();
  for (const change of changes.toSorted((a, b) => a.position - b.position)) {
    const chain = chains.get(change.path);
    if (!chain) chains.set(change.path, [change]);
    else if (chain.at(-1)?.position !== change.position) chain.push(change);
  }
  return chains;
}

/** For each path that is not as it was, from its first entry to its last. */
export function netChanges(changes: readonly FileChange[]): FileChange[] {
  return [...chainsOf(changes).values()].flatMap((chain) => {
    const [first, last] = [chain[0], chain.at(-1)];
    return first && last && !isSame(first.before, last.after) ? { ...last, before: first.before } : [];
  });
}

/** The ids of the stashes that came, or went. */
export const stashesOf = ({ git }: Pick<Step, "git">, fate: "made" | "dropped"): string[] =>
  git.flatMap(({ stashes }) => {
    const wasThere = (id: string): boolean => !!stashes?.before.some(({ oid }) => oid === id);
    return stashes?.concerned.filter((id) => wasThere(id) === (fate === "dropped")) ?? [];
  });

export const isCall = ({ kind }: Pick<Step, "kind">): boolean => kind !== "user" && kind !== "undo" && kind !== "redo";

/** Whether a line does nothing but run an undo, and perhaps show a part of what that says. */
export const isOnlyAnUndo = (command: string): boolean =>
  /^\s*(cd [^;&|\n]+&&\s*)?(\S*\/)?rtk\s+(undo|redo)\b[^;&|>\n]*(>&1\s*)?(\|\s*(head|tail|cat)\b[^;&|>\n]*)?$/.test(
    command,
  );

export const runsUndo = (command: string): boolean => /\brtk\s+(undo|redo)\b/.test(command);

/** Whether a step deleted or overwrote something. To rebuild build output, or to commit, is neither. */
export function isDestructive({ files, git }: Pick<Step, "files" | "git">): boolean {
  const isRebuild = files.some((change) => roleOf(change) === "generated" && change.after.kind === "file");
  const loses = (change: FileChange): boolean => {
    if (!exists(change.before)) return false;
    return roleOf(change) === "git" ? !!change.together : roleOf(change) !== "generated" || !isRebuild;
  };
  return git.some((change) => change.loses) || netChanges(files).some(loses);
}
