import * as z from "zod/mini";
import { fieldsOf, textOf } from "./payload.ts";
import { stringsIn } from "./rule-text.ts";
import { type ContextText, type ShellCall, type TranscriptFormat, timeOf } from "./transcript.ts";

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
const DENIED = /^PreToolUse:\S+ hook error: /;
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
  contextReader() {
    let started = false;
    // Read by hand, because `rtk gain` goes through every line of a month.
    return (json) => {
      const { uuid, timestamp, cwd, message, attachment } = fieldsOf(json);
      const entry = (id: unknown, result: string, fromHooks: string[]): ContextText => ({
        id: String(id),
        time: timeOf(textOf(timestamp)),
        cwd: textOf(cwd),
        result,
        fromHooks,
      });
      const { type, content: added } = fieldsOf(attachment);
      if (type === "hook_additional_context") return [entry(uuid, "", stringsIn(added))];
      if (!message) return [];
      const start = started ? [] : [entry(`start ${uuid ?? timestamp}`, "", [])];
      started = true;
      const results = [fieldsOf(message).content].flat().flatMap((block) => {
        const result = fieldsOf(block).type === "tool_result" ? Result.safeParse(block).data : undefined;
        if (!result) return [];
        const shown = shownText(result);
        return entry(result.tool_use_id, shown, result.is_error && DENIED.test(shown) ? [shown] : []);
      });
      return [...start, ...results];
    };
  },
};

const shownText = ({ content }: z.infer<typeof Result>): string =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");

function outcomeOf(
  result: z.infer<typeof Result>,
  details: z.infer<typeof Details>,
): Pick<ShellCall, "output" | "exit" | "wholeLength" | "shownLength"> | undefined {
  const shown = shownText(result);
  const failure = result.is_error ? FAILURE.exec(shown) : undefined;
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
