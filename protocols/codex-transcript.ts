import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { quote } from "../src/system/quote.ts";
import { type TranscriptFormat, timeOf } from "./transcript.ts";

const text = z.optional(z.string());
/** The one record that is there both when the model calls the shell itself and when it does so from JavaScript. */
const Line = z.object({
  timestamp: text,
  payload: z.object({
    type: z.literal("item_completed"),
    thread_id: text,
    turn_id: text,
    item: z.object({
      type: z.literal("CommandExecution"),
      id: z.string(),
      command: z.array(z.string()),
      cwd: text,
      status: z.enum(["completed", "failed"]),
      aggregated_output: z.nullish(z.string()),
      exit_code: z.nullish(z.number()),
    }),
  }),
});

export const codexTranscript: TranscriptFormat = {
  reader: () => (json) => {
    const line = Line.safeParse(json).data;
    if (!line) return [];
    const { item, thread_id: session, turn_id: turn } = line.payload;
    return [
      {
        // Some providers number their calls afresh in every turn.
        id: `${turn}/${item.id}`,
        command: shellLine(item.command),
        output: item.aggregated_output ?? "",
        exit: item.exit_code ?? undefined,
        time: timeOf(line.timestamp),
        cwd: item.cwd?.startsWith("file:") ? fileURLToPath(item.cwd) : item.cwd,
        session,
      },
    ];
  },
};

function shellLine(argv: readonly string[]): string {
  const [shell = "", flag = "", line] = argv;
  return shell.endsWith("sh") && /^-l?c$/.test(flag) && line !== undefined ? line : argv.map(quote).join(" ");
}
