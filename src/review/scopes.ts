// Which steps, and which diff, an address means.
import { ifWhole, type LoggedStep } from "../store/steps.ts";
import { isCall } from "../undo/changes.ts";
import type { Log } from "../undo/log.ts";
import { isUnconfirmed } from "../undo/restore/select.ts";
import { diffBetween, diffOfSteps, type FileDiff } from "../undo/views/file-diffs.ts";
import type { ReviewScope } from "./api.ts";

/** Undefined for a step that is no agent's work, or may not be. */
export const sessionOf = (logged: LoggedStep): string | undefined =>
  isCall(logged) && !isUnconfirmed(logged) ? ifWhole(logged)?.session : undefined;

/** The same for all steps of one prompt. */
export function promptOf(logged: LoggedStep): string | undefined {
  const session = sessionOf(logged);
  const prompt = session && logged.read().prompt;
  return prompt && `${session} ${prompt}`;
}

/** Newest first. Throws if the log lacks a step that the scope names. */
export function stepsIn(scope: ReviewScope, log: Log): LoggedStep[] {
  const [kind, firstId = "", lastId = firstId] = scope.split(/\/|\.\./);
  const [first, last] = [log.withId(firstId), log.withId(lastId)];
  const keyOf = kind === "prompt" ? promptOf : kind === "session" ? sessionOf : undefined;
  const key = keyOf?.(first);
  if (key) return log.steps.filter((logged) => keyOf?.(logged) === key);
  const ends = [first, last].map((end) => log.steps.indexOf(end));
  return log.steps.slice(Math.min(...ends), Math.max(...ends) + 1);
}

export function diffsIn(scope: ReviewScope, log: Log): FileDiff[] {
  const steps = stepsIn(scope, log);
  const [newest, oldest] = [steps[0], steps.at(-1)] as [LoggedStep, LoggedStep];
  if (!scope.startsWith("range/")) return diffOfSteps(steps, log);
  return diffBetween(
    log.steps.find(({ position }) => position < oldest.position),
    newest,
    log,
  );
}
