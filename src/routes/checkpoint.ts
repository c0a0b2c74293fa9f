import type { HookContext } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import type { Line } from "../command/line.ts";
import { guardExpanded } from "../policy/guard/expanded.ts";
import type { CallKeys } from "../store/calls.ts";
import { logError } from "../store/error-log.ts";
import type { Origin } from "../store/history-format.ts";
import { latestPrompt, sessionKey } from "../store/sessions.ts";
import { follow, toBytes, toText } from "../system/byte-paths.ts";
import { type DiskPath, diskPath, parentOf } from "../system/disk-path.ts";
import { isTooWide } from "../system/project.ts";
import { beginCall, type CallCoverage, type NewCall } from "../undo/calls/begin.ts";
import { byProject, mentionsOfLine, mentionsOfTool } from "../undo/calls/mentions.ts";
import { repositoryAt } from "../undo/git/client.ts";
import { lossOf } from "../undo/loss/command.ts";
import { worktreeTargets } from "../undo/loss/git.ts";
import { lineLoss } from "../undo/loss/line.ts";
import { Denied, type Loss, NO_LOSS, siteAt } from "../undo/loss/loss.ts";
import { projectOf, projectOfSession } from "../undo/projects.ts";
import { writersOf } from "../undo/reading.ts";
import { GO_ON, refusalText } from "../undo/save.ts";
import { labelOf } from "../undo/words.ts";

/** Begins a step in each project that a call may change. If the call must not run, says why and how to go on. */
export function beginToolCall(
  call: ToolCall,
  keys: CallKeys,
  line: Line | undefined,
  context: HookContext,
): string | undefined {
  const { config } = context;
  const folder = follow("/", toBytes(context.cwd));
  if (!folder) return undefined;
  const cwd = diskPath(folder);
  const settings = config.undo;
  const removed = call.removes.flatMap((path) => follow(cwd, toBytes(path)) ?? []);
  const own = mainCheckoutOf(removed) ?? projectOfSession(cwd, call.startedIn);
  const newCall: NewCall = {
    keys,
    origin: originOf(call, line, cwd, context),
    settings,
    inBackground: call.inBackground,
  };

  for (const [root, invocations] of byProject(line ? writersOf(line) : [], cwd, own)) {
    const { targets, writes, focus } = line
      ? mentionsOfLine(line, invocations, root, settings)
      : mentionsOfTool(call, cwd, root, settings);
    const coverageOf = (named: Loss): CallCoverage => ({
      root,
      writes,
      focus,
      takesCheckpoint: (settings.checkpoints || !!named.discardsInGit?.length) && !isTooWide(toText(root)),
      loss: { ...named, files: [...(settings.checkpoints ? targets : []), ...named.files] },
    });
    let named = NO_LOSS;
    try {
      named = line
        ? lineLoss({ ...line, invocations }, siteAt(cwd, guardExpanded(config)), lossOf)
        : { files: removed.flatMap(worktreeTargets), discardsInGit: removed };
      const isRequired = named.discardsInGit?.length || named.files.some(({ isOptional }) => !isOptional);
      (isRequired ? beginCall : tryToBegin)(newCall, coverageOf(named));
    } catch (error) {
      const wayOn = line ? `end the line with \`${GO_ON}\`` : `do it in the shell, end the line with \`${GO_ON}\``;
      if (error instanceof Denied || !line?.text.includes(GO_ON))
        return refusalText(newCall.origin.command, error, wayOn);
      tryToBegin(newCall, coverageOf({ files: named.files.map((file) => ({ ...file, unsaved: "room" })) }));
    }
  }
  return undefined;
}

function originOf(call: ToolCall, line: Line | undefined, cwd: DiskPath, { agent, cwd: folder }: HookContext): Origin {
  const session = sessionKey(agent, call.sessionId);
  const noted = latestPrompt(session);
  const prompt = call.prompt ?? noted?.id;
  const named = [call.tool, ...call.paths.map((path) => path.replace(`${folder}/`, ""))].join(" ");
  return {
    cwd,
    agent,
    session,
    prompt,
    kind: call.kind === "other" ? "tool" : call.kind,
    command: labelOf(line?.text ?? call.command ?? named),
    promptText: prompt === noted?.id ? noted?.text : undefined,
  };
}

/** A worktree that removes itself takes its branch along, and that shows only in the checkout that stays. */
function mainCheckoutOf([folder]: readonly string[]): DiskPath | undefined {
  const places = folder ? repositoryAt(diskPath(folder)) : undefined;
  return places && projectOf(parentOf(places.commonDir));
}

/** A checkpoint that fails never stops a call. */
function tryToBegin(call: NewCall, coverage: CallCoverage): void {
  try {
    if (coverage.takesCheckpoint || coverage.loss.files.length > 0) beginCall(call, coverage);
  } catch (error) {
    logError("taking a checkpoint", error);
  }
}
