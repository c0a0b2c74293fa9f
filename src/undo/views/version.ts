import { DamagedContent, readJsonContent } from "../../store/content.ts";
import { writableHistory } from "../../store/histories.ts";
import type { Entry, State } from "../../store/history-format.ts";
import type { LoggedStep } from "../../store/steps.ts";
import { fromStored } from "../../store/stored-paths.ts";
import { type DiskPath, nameWithin } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { chainsOf } from "../changes.ts";
import type { Contents } from "../contents.ts";
import { ABSENT, UNKNOWN } from "../entry.ts";
import { blobSizes } from "../git/blobs.ts";
import { LINK_MODE, listTree, SUBMODULE_MODE } from "../git/status.ts";
import { Records } from "../state/records.ts";

/** What was at a path when a step found it or left it, whether or not the step changed it. */
export function versionAt(logged: LoggedStep, end: "before" | "after", path: DiskPath, contents: Contents): Entry {
  const step = logged.read();
  const chain = chainsOf(step.files.filter((change) => change.path === path)).get(path);
  const changed = end === "before" ? chain?.[0]?.before : chain?.at(-1)?.after;
  const id = end === "before" ? step.start : step.end;
  if (changed || !id) return changed ?? UNKNOWN;
  const { history } = logged;
  try {
    const state = readJsonContent<State>(history.folder, id);
    return new Records(history).lookUp(state, path) ?? committedIn(state, path, logged, contents);
  } catch (error) {
    if (error instanceof DamagedContent) return UNKNOWN;
    throw error;
  }
}

function committedIn({ repositories }: State, path: DiskPath, { history }: LoggedStep, contents: Contents): Entry {
  const around = repositories
    .map(({ workTree, head }) => ({ head, top: fromStored(workTree, history.root) }))
    .filter(({ top }) => isWithin(path, top));
  const [{ head, top } = {}] = around.sort((a, b) => b.top.length - a.top.length);
  if (!head || !top) return ABSENT;
  const git = contents.objectReader(writableHistory(history.root, [history]).folder, head);
  const name = nameWithin(path, top);
  const files = listTree(git, head, [name]);
  const [mode, content] = files.get(name)?.split(" ") ?? [];
  if (!content || mode === SUBMODULE_MODE) return files.size > 0 ? { kind: "folder" } : ABSENT;
  if (mode === LINK_MODE) return { kind: "link", target: git.run(["cat-file", "blob", content]) };
  return { kind: "file", content, isInGit: true, size: blobSizes(git, [content]).get(content) ?? 0 };
}
