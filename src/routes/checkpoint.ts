import { dirname, join, resolve } from "node:path";
import type { HookContext } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import { readGitOptions } from "../command/git.ts";
import type { Invocation, Line } from "../command/line.ts";
import { isKnown, plain } from "../command/marks.ts";
import { guardExpanded } from "../policy/guard/expanded.ts";
import type { CallKeys } from "../store/calls.ts";
import { logError } from "../store/error-log.ts";
import { latestPrompt } from "../store/sessions.ts";
import { type Bytes, follow, statsOf, toBytes, toText } from "../system/byte-paths.ts";
import { isWithin } from "../system/folders.ts";
import { isTooWide, realFolder, temporaryFolders } from "../system/project.ts";
import { beginCall, type NewCall } from "../undo/begin.ts";
import { projectOf } from "../undo/history.ts";
import { lossOf } from "../undo/loss/command.ts";
import { lineLoss } from "../undo/loss/line.ts";
import { combine, Denied, type Loss, NO_LOSS, siteAt, type Target } from "../undo/loss/loss.ts";
import { writtenTargets } from "../undo/loss/overwrite.ts";
import { writersOf } from "../undo/reading.ts";
import { GO_ON, labelOf, refusalText } from "../undo/save.ts";

/** Begins a step in each project that a call may change. If the call must not run, says why and how to go on. */
export function beginToolCall(
  call: ToolCall,
  keys: CallKeys,
  line: Line | undefined,
  { agent, cwd: folder, config }: HookContext,
): string | undefined {
  const cwd = follow("/", toBytes(folder));
  if (!cwd) return undefined;
  const own = ownProject(cwd, call.startedIn);
  const { checkpoints } = config.undo;
  const command = labelOf(
    line?.text ?? call.command ?? `${call.tool} ${call.paths.join(" ").replaceAll(`${folder}/`, "")}`,
  );
  const prompt = call.prompt ?? latestPrompt(keys.session);
  const origin = { kind: call.command === undefined ? "write" : "shell", command, cwd, agent, prompt } as const;
  const newCall: NewCall = { keys, origin, settings: config.undo, inBackground: call.inBackground };

  if (call.command === undefined) {
    const written = checkpoints ? call.paths.map((path) => targetsOf(cwd, toBytes(path), own)) : [];
    for (const [project, some] of Map.groupBy(written, ([file]) => projectAt(dirname(file?.path ?? cwd), own))) {
      tryToBegin(newCall, project, false, { files: some.flat() });
    }
    return undefined;
  }
  const byProject = groupedByProject(line ? writersOf(line) : [], cwd, own);
  for (const project of new Set([own, ...byProject.keys()])) {
    const invocations = byProject.get(project) ?? [];
    const takesCheckpoint = checkpoints && !isTooWide(toText(project));
    const redirected = { files: checkpoints ? invocations.flatMap((invocation) => redirectedBy(invocation, own)) : [] };
    let named = NO_LOSS;
    try {
      if (line) named = lineLoss({ ...line, invocations }, siteAt(cwd, guardExpanded(config)), lossOf);
      const loss = combine([redirected, named]);
      if (isEmpty({ ...named, files: named.files.filter(({ isOptional }) => !isOptional) }))
        tryToBegin(newCall, project, takesCheckpoint, loss);
      else beginCall(newCall, { project, takesCheckpoint, loss });
    } catch (error) {
      if (error instanceof Denied || !line?.text.includes(GO_ON))
        return refusalText(command, error, `end the line with \`${GO_ON}\``);
      tryToBegin(newCall, project, takesCheckpoint, {
        files: named.files.map((file) => ({ ...file, leftOut: "room" })),
      });
    }
  }
  return undefined;
}

const isEmpty = ({ files, git = [] }: Loss): boolean => files.length + git.length === 0;

/** A checkpoint that fails never stops a call. */
function tryToBegin(call: NewCall, project: Bytes, takesCheckpoint: boolean, loss: Loss): void {
  try {
    if (takesCheckpoint || !isEmpty(loss)) beginCall(call, { project, takesCheckpoint, loss });
  } catch (error) {
    logError("taking a checkpoint", error);
  }
}

const isRepository = (folder: Bytes): boolean =>
  statsOf(join(folder, ".git")) !== undefined && !isTooWide(toText(folder));

/** Outside git, it is the folder in which the session began, wherever below it the agent has gone. */
function ownProject(cwd: Bytes, startedIn: string | undefined): Bytes {
  const project = projectOf(cwd);
  const start = startedIn && toBytes(realFolder(startedIn));
  const usesStart = start && !isRepository(project) && isWithin(cwd, start) && !isTooWide(toText(start));
  return usesStart ? start : project;
}

/** What a call does in another repository or worktree is a step of that one. */
function projectAt(folder: Bytes, own: Bytes): Bytes {
  const project = projectOf(folder);
  return isRepository(project) ? project : own;
}

/** Most of a line runs in one folder, whose project is looked up once. */
function groupedByProject(invocations: readonly Invocation[], cwd: Bytes, own: Bytes): Map<Bytes, Invocation[]> {
  const projects = new Map<Bytes, Bytes>();
  return Map.groupBy(invocations, (invocation) => {
    const folder = folderOf(invocation) ?? cwd;
    const project = projects.get(folder) ?? projectAt(folder, own);
    projects.set(folder, project);
    return project;
  });
}

function folderOf({ program, args, cwd, remote }: Invocation): Bytes | undefined {
  const folders = [cwd, ...((program === "git" && readGitOptions(args).options.get("chdir")) || [])];
  return remote || !folders.every(isKnown) ? undefined : follow("/", toBytes(resolve(...folders.map(plain))));
}

function redirectedBy({ cwd, writes, remote }: Invocation, own: Bytes): Target[] {
  const names = remote || !isKnown(cwd) ? [] : writes.filter(isKnown);
  return names.flatMap((name) => targetsOf(toBytes(plain(cwd)), toBytes(plain(name)), own));
}

/** Scratch files and devices outside the project are nobody's work. */
function targetsOf(cwd: Bytes, name: Bytes, own: Bytes): Target[] {
  const scratch = [...temporaryFolders().map(toBytes), "/dev", "/proc", "/sys"];
  const isScratch = (path: Bytes): boolean =>
    scratch.some((folder) => isWithin(path, folder) && !isWithin(own, folder));
  if (isWithin(resolve(cwd, name), "/dev") && !isWithin(own, "/dev")) return [];
  return writtenTargets(cwd, name).filter(({ path }) => !isScratch(path));
}
