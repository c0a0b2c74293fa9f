import { type Fields, fieldsOf, textOf } from "./payload.ts";
import type { SessionEvent } from "./protocol.ts";

/** The start or the end of a call that may change files: a shell line, or one of the agent's write tools. */
export interface ToolCall extends SessionEvent {
  hasEnded: boolean;
  /** The agent's own id for the call, the prompt that led to it, and the subagent that made it, where it tells. */
  id?: string | undefined;
  prompt?: string | undefined;
  subagent?: string | undefined;
  /** The folder in which the session began. */
  startedIn?: string | undefined;
  tool: string;
  command?: string | undefined;
  /** What a write tool names. */
  paths: string[];
  inBackground: boolean;
}

/** An agent's names for the tools that may change files. */
export interface Tools {
  shells: readonly string[];
  writers: readonly string[];
}

export const namesOf = ({ shells, writers }: Tools): string[] => [...shells, ...writers];

const PATH_KEYS = ["file_path", "filePath", "notebook_path", "path"];
const PATCH_START = /^\s*\*\*\* Begin Patch/;
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)/gm;

/** What a call is about to do; undefined if its tool changes no file. */
export function readToolInput(
  tool: unknown,
  input: unknown,
  { shells, writers }: Tools,
): Pick<ToolCall, "tool" | "command" | "paths" | "inBackground"> | undefined {
  if (typeof tool !== "string") return undefined;
  const fields = typeof input === "string" ? { input } : fieldsOf(input);
  const inBackground = fields.run_in_background === true || fields.is_background === true;
  const command = textOf(fields.command);
  if (shells.includes(tool)) return command === undefined ? undefined : { tool, command, paths: [], inBackground };
  const paths = writers.includes(tool) ? pathsIn(fields) : [];
  return paths.length > 0 ? { tool, paths, inBackground } : undefined;
}

function pathsIn(fields: Fields): string[] {
  const named = PATH_KEYS.flatMap((key) => textOf(fields[key]) || []);
  if (named.length > 0) return named;
  const patch = Object.values(fields).find((value) => typeof value === "string" && PATCH_START.test(value));
  return [...String(patch ?? "").matchAll(PATCHED_FILE)].map(([, path = ""]) => path);
}

/** The agent's names for the events before and after a tool call. */
export interface ToolEvents {
  before: string;
  after: readonly string[];
}

export const TOOL_USE: ToolEvents = { before: "PreToolUse", after: ["PostToolUse", "PostToolUseFailure"] };

/** A tool call in the format that Claude began and other agents took over. */
export function parseToolCall(json: unknown, tools: Tools, events: ToolEvents = TOOL_USE): ToolCall | undefined {
  const fields = fieldsOf(json);
  const hasEnded = events.after.includes(textOf(fields.hook_event_name) ?? "");
  const input = readToolInput(fields.tool_name, fields.tool_input, tools);
  if (!input || !(hasEnded || fields.hook_event_name === events.before)) return undefined;
  return {
    ...input,
    hasEnded,
    sessionId: textOf(fields.session_id ?? fields.conversation_id),
    cwd: textOf(fields.cwd),
    id: textOf(fields.tool_use_id),
    prompt: textOf(fields.prompt_id ?? fields.turn_id ?? fields.generation_id),
    subagent: textOf(fields.agent_id),
  };
}
