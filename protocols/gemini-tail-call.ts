import { isAbsolute, join } from "node:path";
import { splitResult } from "./gemini-result.ts";
import { fieldsOf, type Payload, textOf } from "./payload.ts";
import type { AfterCommand, Answer, Replaceable, ToolResult } from "./protocol.ts";

// Gemini replaces a result only by a follow-up call, here of read_file on a file in the project's temporary folder.
// That call also takes the place of the tool's box on the screen, so the user is shown a message instead.

/** The readers whose results `readToolResult` knows. Gemini's own search already groups its matches by file. */
export const RESULT_TOOLS = ["glob"];
/** Gemini cuts a longer shell result itself, and its read_file cuts at these many lines and columns. */
export const LIMITS = { characters: 40_000, lines: 2000, columns: 2000 };
const LEAST_SAVING = { bytes: 500, share: 0.2 };
/** At its longest, about as high as Gemini's own box. */
const PREVIEW = { first: 2, firstOfFailure: 6, last: 4, columns: 110 };
const WRAPPED = /^(<untrusted_context[^>\n]*>\n)([\s\S]*)(\n<\/untrusted_context>)$/;
const CLOSING_TAG = "</untrusted_context>";

type ReadBack = NonNullable<Replaceable["readBack"]>;
type Fields<Event> = Omit<Event, "kind" | "sessionId" | "cwd" | "command">;

export const worthReplacing = (before: number, after: number): boolean =>
  before - after >= Math.max(LEAST_SAVING.bytes, before * LEAST_SAVING.share);

export function readShellResult(json: unknown, payload: Payload, command: string): Fields<AfterCommand> | undefined {
  const response = fieldsOf(fieldsOf(json).tool_response);
  const result = splitResult(textOf(response.llmContent) ?? "");
  if (!result) return undefined;
  const { opening, output, closing, exit } = result;
  // Gemini has added a note after the wrapper, so the output's end and its status are not known.
  const hasNote = opening.startsWith("<") && !closing.endsWith(CLOSING_TAG);
  // An error may be the sandbox asking for more rights, which a follow-up call would cut short.
  const readBack = response.error || hasNote ? undefined : readBackOf(payload);
  return {
    tool: "run_shell_command",
    ...(readBack && { readBack }),
    output,
    exit,
    answer(compacted, id) {
      const shown = compacted.replace(/\n$/, "");
      // Removing colour codes could have joined a closing tag together, past Gemini's own escaping.
      const text = opening + shown.replaceAll(CLOSING_TAG, "&lt;/untrusted_context&gt;") + closing;
      const message = exit
        ? preview(`$ ${command}  (exit ${exit})`, shown, PREVIEW.firstOfFailure)
        : preview(`$ ${command}`, shown);
      return readBack && tailCall(readBack, id, text, message);
    },
  };
}

export function readToolResult(json: unknown, payload: Payload, tool: string): Fields<ToolResult> | undefined {
  const { tool_response, tool_input, mcp_context } = fieldsOf(json);
  const [response, input, mcp] = [fieldsOf(tool_response), fieldsOf(tool_input), fieldsOf(mcp_context)];
  const readBack = readBackOf(payload);
  if (!readBack || response.error) return undefined;

  const [server, name = ""] = [textOf(mcp.server_name), textOf(mcp.tool_name)];
  if (server !== undefined) {
    const parts = [response.llmContent].flat().map((part) => WRAPPED.exec(textOf(fieldsOf(part).text) ?? ""));
    // A file of text cannot carry an image.
    if (!parts.every((part) => part !== null)) return undefined;
    const answer = (texts: string[], id: string): Answer | undefined => {
      const text = parts.map(([, opening, , closing], at) => `${opening}${texts[at]}${closing}`).join("\n");
      return tailCall(readBack, id, text, preview(`${name} (${server})`, texts.join("\n")));
    };
    return {
      tool,
      readBack,
      content: { kind: "mcp", server, name, input },
      texts: parts.map((part) => part[2] ?? ""),
      answer,
    };
  }

  const text = textOf(response.llmContent);
  const written = tool === "write_file" || tool === "replace" ? textOf(input.content ?? input.new_string) : undefined;
  if (text === undefined || (written === undefined && tool !== "glob")) return undefined;
  const display = textOf(response.returnDisplay) ?? textOf(fieldsOf(response.returnDisplay).fileDiff) ?? "";
  const message = (): string =>
    preview(`${tool} ${input.file_path ?? input.pattern}`, display.replace(/^[\s\S]*?^(?=@@)/m, ""));
  return {
    tool,
    readBack,
    content: written === undefined ? { kind: "paths" } : { kind: "edit", written },
    texts: [text],
    answer: ([shorter = ""], id) => tailCall(readBack, id, shorter, message()),
  };
}

function readBackOf({
  transcript_path: transcript = "",
  session_id: session = "",
  cwd,
}: Payload): ReadBack | undefined {
  if (!isAbsolute(transcript)) return undefined;
  const [folder, subagents] = [join(transcript, "../../rtk"), join(transcript, "..", session)];
  return { tool: "read_file", folder, project: cwd ?? process.cwd(), subagents };
}

/** Undefined where read_file would cut the text, or take it for binary. */
function tailCall({ folder, tool }: ReadBack, id: string, text: string, systemMessage: string): Answer | undefined {
  const lines = text.split("\n");
  const tooWide = lines.some((line) => line.length > LIMITS.columns);
  if (text.length > LIMITS.characters || lines.length > LIMITS.lines || tooWide || /[\0\uFFFD]/.test(text))
    return undefined;
  const path = join(folder, `${id}.txt`);
  const hookSpecificOutput = { tailToolCallRequest: { name: tool, args: { file_path: path } } };
  return { json: { systemMessage, hookSpecificOutput }, file: { path, text } };
}

/** The start and the end of a text, where a failure and the totals are. */
function preview(heading: string, text: string, first: number = PREVIEW.first): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const hidden = lines.length - first - PREVIEW.last;
  if (hidden > 1) lines.splice(first, hidden, `… ${hidden} more lines`);
  const cut = (line: string): string =>
    line.length > PREVIEW.columns ? `${line.slice(0, PREVIEW.columns).toWellFormed()}…` : line;
  return [heading.replaceAll("\n", " ↵ "), ...lines].map((line) => literal(cut(line))).join("\n");
}

/** Gemini draws each line of a message as Markdown, and leaves only a code span as it is. */
export function literal(line: string): string {
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence} ${line.replaceAll("\t", "    ").replace(/[\p{Cc}\u2028\u2029]/gu, " ")} ${fence}`;
}
