import { type Fields, fieldsOf, textOf } from "./payload.ts";
import type { SessionEvent } from "./protocol.ts";
import { pathLikeIn, writtenPaths } from "./tool-paths.ts";

/** The start or the end of a call that may change files: any tool that is not known only to read. */
export interface ToolCall extends SessionEvent, ToolInput {
  hasEnded: boolean;
  /** The same at both ends of a call. Where the agent has no id, it spells out the arguments: store only its hash. */
  id: string;
  /** The agent's own id for the prompt that led to the call, and for the subagent that made it, where it tells. */
  prompt?: string | undefined;
  subagent?: string | undefined;
  /** The folder in which the session began. */
  startedIn?: string | undefined;
  /** The agent may correct a write tool's path. `paths` then holds the real one only at the call's end. */
  mayWriteElsewhere?: boolean;
  /** The user has told the agent to refuse whatever it would ask about. */
  promptsAreOff?: boolean;
}

/** What a tool's name and arguments tell. */
export interface ToolInput {
  kind: "shell" | "write" | "other";
  tool: string;
  /** The tool's arguments. */
  input: unknown;
  /** Where the agent tells that an MCP server has the tool. `server` is empty if it does not say which. */
  mcp?: McpTool | undefined;
  /** Only for a shell. */
  command?: string | undefined;
  /** What a write tool names, or another tool's arguments that look like paths. Relative ones start at `cwd`. */
  paths: string[];
  /** The folders that the call is about to delete. */
  removes: string[];
  /** It runs on after its end is reported: it was started so, or the agent has moved it to the background. */
  inBackground: boolean;
}

export interface McpTool {
  server: string;
  name: string;
}

/** An agent's names for its tools. One that is not listed may change any file. */
export interface Tools {
  shells: readonly string[];
  /** Those of `shells` that always run in the background. */
  monitors?: readonly string[];
  writers: readonly string[];
  /** They only read, talk, or start a subagent, whose own calls reach the hook. */
  readers: readonly string[];
}

/** What a call is about to do; undefined if its tool changes no file. */
export function readToolInput(tool: unknown, input: unknown, tools: Tools): ToolInput | undefined {
  if (typeof tool !== "string" || tools.readers.includes(tool)) return undefined;
  const fields: Fields = typeof input === "string" ? { input } : fieldsOf(input);
  const inBackground = fields.run_in_background === true || fields.is_background === true;
  const call = { tool, input, paths: [], removes: [], inBackground };
  if (tools.shells.includes(tool)) {
    const command = textOf(fields.command);
    if (command === undefined) return undefined;
    return { ...call, kind: "shell", command, inBackground: inBackground || !!tools.monitors?.includes(tool) };
  }
  const paths = tools.writers.includes(tool) ? writtenPaths(fields) : [];
  if (paths.length > 0) return { ...call, kind: "write", paths };
  return { ...call, kind: "other", paths: pathLikeIn(fields), mcp: mcpToolNamed(tool) };
}

export function mcpToolNamed(tool: string): McpTool | undefined {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  return server && name ? { server, name } : undefined;
}

/** An id for a call that has none. The user may edit a write tool's content before it runs, so only its paths count. */
export function madeId({ kind, tool, command, paths, input }: ToolInput): string {
  const parts = { shell: command, write: paths, other: input }[kind];
  return JSON.stringify([tool, parts]);
}

/** The call as its end will report it, once rtk has changed its line to `command`. */
export function withCommand(call: ToolCall, command: string): ToolCall {
  return { ...call, command, id: call.id === madeId(call) ? madeId({ ...call, command }) : call.id };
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
  if (!hasEnded && fields.hook_event_name !== events.before) return undefined;
  const input = readToolInput(fields.tool_name, fields.tool_input, tools);
  return (
    input && {
      ...input,
      hasEnded,
      sessionId: sessionIdIn(fields),
      cwd: textOf(fields.cwd),
      id: textOf(fields.tool_use_id) || madeId(input),
      prompt: promptIdIn(fields),
      subagent: textOf(fields.agent_id),
    }
  );
}

/** Cursor calls a session a conversation. */
export const sessionIdIn = (fields: Fields): string | undefined => textOf(fields.conversation_id ?? fields.session_id);

export const promptIdIn = (fields: Fields): string | undefined =>
  textOf(fields.prompt_id ?? fields.turn_id ?? fields.generation_id);
