import * as z from "zod/mini";
import { type ShellCall, type TranscriptFormat, timeOf } from "./transcript.ts";

const text = z.optional(z.string());
const Line = z.object({
  message: z.object({ content: z.array(z.unknown()) }),
  toolUseResult: z.optional(z.unknown()),
  timestamp: text,
  cwd: text,
  sessionId: text,
});
const Use = z.object({
  type: z.literal("tool_use"),
  name: z.literal("Bash"),
  id: z.string(),
  input: z.object({ command: z.string() }),
});
const Result = z.object({
  tool_use_id: z.string(),
  content: z.union([z.string(), z.array(z.object({ text }))]),
  is_error: z.optional(z.boolean()),
});
const Details = z.object({
  stdout: text,
  persistedOutputSize: z.optional(z.number()),
  backgroundTaskId: text,
  returnCodeInterpretation: text,
});

const FAILURE = /^Exit code (\d+)\n?/;
const CUT = /\n\n\.\.\. \[(\d+) characters truncated\] \.\.\.\n\n/;
const PREVIEW = /^<persisted-output>\n.*\n+Preview.*\n([\s\S]*?)(?:\n\.\.\.)?\n<\/persisted-output>$/;
const NO_OUTPUT = "(Bash completed with no output)";

/** One line holds the call and a later one its result. */
export const claudeTranscript: TranscriptFormat = {
  reader() {
    const running = new Map<string, Pick<ShellCall, "id" | "command" | "cwd">>();
    return (json) => {
      const line = Line.safeParse(json).data;
      return (line?.message.content ?? []).flatMap((block) => {
        const use = Use.safeParse(block).data;
        // The result's line has the folder that the command ended in.
        if (use) running.set(use.id, { id: use.id, command: use.input.command, cwd: line?.cwd });
        const result = Result.safeParse(block).data;
        const call = result && running.get(result.tool_use_id);
        if (!call) return [];
        running.delete(call.id);
        const outcome = outcomeOf(result, Details.safeParse(line?.toolUseResult).data ?? {});
        return outcome ? [{ ...call, ...outcome, time: timeOf(line?.timestamp), session: line?.sessionId }] : [];
      });
    };
  },
};

function outcomeOf(
  { content, is_error: isError }: z.infer<typeof Result>,
  details: z.infer<typeof Details>,
): Pick<ShellCall, "output" | "exit" | "wholeLength" | "shownLength"> | undefined {
  const shown = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
  const failure = isError ? FAILURE.exec(shown) : undefined;
  if (failure === null || details.backgroundTaskId) return undefined;
  // Claude takes the status 1 of grep and diff for a success, and says what it means.
  const exit = failure ? Number(failure[1]) : details.returnCodeInterpretation ? 1 : 0;
  if (shown.startsWith("<persisted-output>")) {
    const output = details.stdout ?? PREVIEW.exec(shown)?.[1] ?? "";
    return { output, exit, wholeLength: details.persistedOutputSize, shownLength: shown.length };
  }
  const body = shown === NO_OUTPUT ? "" : shown.slice(failure?.[0].length);
  const cut = CUT.exec(body);
  const output = body.replace(CUT, "\n");
  return { output, exit, wholeLength: cut ? output.length + Number(cut[1]) : undefined, shownLength: body.length };
}
