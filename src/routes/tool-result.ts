import { resolve } from "node:path";
import type { Answer, HookContext, ResultContent, ToolResult } from "../../protocols/protocol.ts";
import { SMALLEST_TO_COMPACT } from "../compact/core/compactor.ts";
import { estimateTokens } from "../compact/core/estimate.ts";
import {
  groupedMatches,
  groupedPaths,
  mayBeFileRead,
  withoutEcho,
  withoutJsonWhitespace,
} from "../compact/tool-results.ts";
import { recordEvent, type Size } from "../store/statistics.ts";
import { statSync } from "../system/fs.ts";
import { isWorthReplacing, mayReplace, writeAnswersFile } from "./replacement.ts";

/** Shortens the result of a tool other than the shell. Nothing is left out, so there is nothing to recall. */
export async function afterTool(event: ToolResult, context: HookContext): Promise<Answer | undefined> {
  const shorten = filterFor(event.content, context);
  if (!shorten) return undefined;
  const raw = sizeOf(event.texts);
  if (raw[0] < SMALLEST_TO_COMPACT) return undefined;
  const texts = event.texts.map(shorten);
  const shown = sizeOf(texts);
  if (!isWorthReplacing(raw[0], shown[0], context) || !(await mayReplace(event, context))) return undefined;
  const answer = event.answer(texts, crypto.randomUUID());
  if (!answer) return undefined;
  writeAnswersFile(answer);
  recordEvent({
    kind: "run",
    time: Date.now(),
    duration: 0,
    name: event.tool,
    fingerprint: 0,
    folder: context.cwd,
    agent: context.agent,
    failed: false,
    compaction: { rule: `tool.${event.content.kind}`, raw, shown, recallIds: [] },
  });
  return answer;
}

function filterFor(
  content: ResultContent,
  { config: { tools }, cwd }: HookContext,
): ((text: string) => string) | false {
  switch (content.kind) {
    case "matches":
      // Lines of a single file come without its name, and their own text could pass for one.
      return (
        tools.searches &&
        statSync(resolve(cwd, content.path), { throwIfNoEntry: false })?.isDirectory() === true &&
        ((text) => groupedMatches(text, content.withContext))
      );
    case "paths":
      return tools.searches && groupedPaths;
    case "edit":
      return tools.edits && ((text) => withoutEcho(text, content.written));
    case "mcp":
      return (
        tools.mcpServers.includes(content.server) &&
        !mayBeFileRead(content.name, content.input) &&
        withoutJsonWhitespace
      );
  }
}

function sizeOf(texts: readonly string[]): Size {
  const bytes = Buffer.from(texts.join(""));
  return [bytes.length, estimateTokens(bytes)];
}
