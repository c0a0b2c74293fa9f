import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { FileState } from "../../store/step-format.ts";
import { type Bytes, ifReachable, onDisk, toText } from "../../system/byte-paths.ts";
import { readFileSync } from "../../system/fs.ts";
import { count, oneLine, refName, shownPath } from "../summary.ts";
import type { FileAction } from "./plan-files.ts";
import type { GitPlan } from "./plan-git.ts";
import type { UndoPlan } from "./undo.ts";

const LARGEST_SHOWN = 1 << 20;
/** Comparing two files that have little in common takes time that grows with the square of their length. */
const MOST_EDITS = 5000;

/** What an undo would do, a piece at a time: a unified diff for each text file, and a line for all else. */
export function* diffOf({ actions, git }: UndoPlan, cwd: Bytes): Generator<string> {
  for (const action of actions.toSorted((a, b) => (a.path < b.path ? -1 : 1))) yield* fileDiff(action, cwd);
  yield* git.flatMap(gitLines);
}

function* fileDiff({ path, now, wanted, source, movedTo }: FileAction, cwd: Bytes): Generator<string> {
  const name = shownPath(path, cwd);
  if (movedTo) return yield `move ${shownPath(movedTo, cwd)} back to ${name}`;
  const modes = [now, wanted].map(({ mode }) => mode?.toString(8));
  if (now.kind === wanted.kind && modes[0] !== modes[1] && modes[1]) yield `mode of ${name}: ${modes.join(" -> ")}`;
  if (now.kind !== wanted.kind && now.kind === "folder") yield `remove the folder ${name}`;
  if (now.kind !== wanted.kind && wanted.kind === "folder") yield `create the folder ${name}`;
  if (now.kind === "link") yield `remove the link ${name} -> ${oneLine(toText(now.target))}`;
  if (wanted.kind === "link") yield `create the link ${name} -> ${oneLine(toText(wanted.target))}`;
  if (now.kind !== "file" && wanted.kind !== "file") return;

  const [from, to] = [
    now.kind === "file" ? `a/${name}` : "/dev/null",
    wanted.kind === "file" ? `b/${name}` : "/dev/null",
  ];
  const [old, restored] = [textOf(now, onDisk(path)), textOf(wanted, source ?? "")];
  if (old !== undefined && old === restored && now.kind === wanted.kind) return;
  const options = {
    context: 3,
    maxEditLength: old && restored ? MOST_EDITS : Infinity,
    headerOptions: FILE_HEADERS_ONLY,
  };
  const isText = old !== undefined && restored !== undefined;
  const patch = isText && createTwoFilesPatch(from, to, old, restored, undefined, undefined, options);
  yield patch ? patch.replace(/\n$/, "") : `Files ${from} and ${to} differ (binary, or too large to show)`;
}

function textOf(state: FileState, path: string | Buffer): string | undefined {
  if (state.kind !== "file") return "";
  const bytes = state.size <= LARGEST_SHOWN ? ifReachable(() => readFileSync(path)) : undefined;
  return bytes?.includes(0) ? undefined : bytes?.toString();
}

function gitLines({ wanted: { refs, index, stashes } }: GitPlan): string[] {
  return [
    ...refs.map(({ name, value }) =>
      value ? `set ${refName(name)} to ${refName(value.replace("ref: ", ""))}` : `delete ${refName(name)}`,
    ),
    ...index.map(({ path }) => `restore what was staged for ${oneLine(toText(path))}`),
    ...(stashes ? [`restore or drop ${count(stashes.concerned.length, "stash", "stashes")}`] : []),
  ];
}
