import { childrenOf } from "./children.ts";
import { isBehind, type LaunchedCall, readArgv } from "./launchers.ts";
import { UNKNOWN } from "./marks.ts";
import { readLine } from "./read.ts";

/** Each level reads the rest of the line again, so a long chain such as `xargs xargs ...` would take quadratic time. */
const MOST_LEVELS = 4;

/** Whether a call, or any that it starts on this machine, passes a test. True for a chain that is too long to follow. */
export function mayStart(call: LaunchedCall, passes: (call: LaunchedCall) => boolean, level = 0): boolean {
  if (isBehind(call, "remote")) return false;
  if (level > MOST_LEVELS || passes(call)) return true;
  return [...childrenOf(call, UNKNOWN)].some((child) => {
    if (child.kind === "command") return mayStart(readArgv(child.words), passes, level + 1);
    const started = child.remote ? [] : readLine(child.code).invocations;
    return started.some((inner) => !inner.parent && mayStart(inner, passes, level + 1));
  });
}
