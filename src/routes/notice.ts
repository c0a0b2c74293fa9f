import type { AfterCommand, Answer, HookContext } from "../../protocols/protocol.ts";
import type { Line } from "../command/line.ts";
import { matchesFor, noticeOf } from "../policy/guard.ts";

/** Adds the user's warnings to a finished command's result, for an agent whose pre-tool hook cannot tell the model. */
export async function withWarnings(
  answer: Answer | undefined,
  event: AfterCommand,
  line: Line,
  { cwd, config }: HookContext,
): Promise<Answer | undefined> {
  if (!event.withNotice || config.guard.rules.length === 0) return answer;
  const matches = await matchesFor({ line, cwd, config, env: process.env });
  const warnings = matches.filter(({ action }) => action === "warn" || action === "rewrite");
  return warnings.length > 0 ? event.withNotice(noticeOf(warnings), answer) : answer;
}
