import { resolve, sep } from "node:path";
import * as z from "zod/mini";
import { splitResult } from "./gemini-result.ts";
import { fieldsOf, textOf } from "./payload.ts";
import { type ShellCall, type TranscriptFormat, timeOf } from "./transcript.ts";

const text = z.optional(z.string());
const Line = z.object({ sessionId: text, timestamp: text, toolCalls: z.optional(z.array(z.unknown())) });
/** A call is written again whenever its status changes. One that ran is a success, whatever its exit status. */
const Call = z.object({
  id: z.string(),
  name: z.literal("run_shell_command"),
  status: z.literal("success"),
  args: z.object({ command: z.string(), dir_path: text }),
  timestamp: text,
  result: z.tuple(
    [z.object({ functionResponse: z.object({ response: z.object({ output: z.string() }) }) })],
    z.unknown(),
  ),
  resultDisplay: z.optional(z.unknown()),
});

const FROM_HOOK =
  /^Tool execution blocked: .*|<hook_context>.*?<\/hook_context>|\[System\] Tool input parameters[^\n]*/gs;
const TOO_LARGE = /^Output too large\..*\n/;
const CUT = /\n\n\.\.\. \[([\d,]+) characters omitted\] \.\.\.\n\n/;

export const geminiTranscript: TranscriptFormat = {
  projectFile: (transcript) => `${transcript.slice(0, transcript.lastIndexOf(`${sep}chats${sep}`))}${sep}.project_root`,
  reader(project) {
    let session: string | undefined;
    return (json) => {
      const line = Line.safeParse(json).data;
      session ??= line?.sessionId;
      return (line?.toolCalls ?? []).flatMap((entry) => {
        const call = Call.safeParse(entry).data;
        const outcome = call && outcomeOf(call);
        if (!outcome) return [];
        const cwd = project && resolve(project, call.args.dir_path ?? "");
        const time = timeOf(call.timestamp ?? line?.timestamp);
        return [{ id: call.id, command: call.args.command, ...outcome, time, cwd, session }];
      });
    };
  },
  contextReader: (cwd) => (json) => {
    const { sessionId, startTime, timestamp, toolCalls = [] } = fieldsOf(json);
    if (sessionId)
      return [{ id: `start ${sessionId}`, time: timeOf(textOf(startTime)), cwd, result: "", fromHooks: [] }];
    return [toolCalls].flat().flatMap((entry) => {
      const call = fieldsOf(entry);
      const { output, error } = fieldsOf(fieldsOf(fieldsOf(fieldsOf(call.result)[0]).functionResponse).response);
      const result = textOf(output ?? error);
      if (result === undefined) return [];
      const time = timeOf(textOf(call.timestamp ?? timestamp));
      return [{ id: String(call.id), time, cwd, result, fromHooks: result.match(FROM_HOOK) ?? [] }];
    });
  },
};

function outcomeOf({
  result: [{ functionResponse }],
  resultDisplay,
}: z.infer<typeof Call>): Pick<ShellCall, "output" | "exit" | "wholeLength" | "shownLength"> | undefined {
  const shown = functionResponse.response.output;
  const result = splitResult(shown.replace(TOO_LARGE, ""));
  if (!result) return undefined;
  const body = result.output === "(empty)" ? "" : result.output;
  const outcome = { output: body, exit: result.exit, shownLength: body.length };
  const cut = TOO_LARGE.test(shown) ? CUT.exec(body) : null;
  if (!cut) return outcome;
  // Without a terminal, the user's copy is the whole text.
  if (typeof resultDisplay === "string" && resultDisplay.length > body.length)
    return { ...outcome, output: resultDisplay };
  const output = body.replace(CUT, "\n");
  return { ...outcome, output, wholeLength: output.length + Number(cut[1]?.replaceAll(",", "")) };
}
