import { isAbsolute, join, resolve } from "node:path";
import { type Decision, stopsCommand } from "./decision.ts";
import { geminiFolder, geminiSettingsSources } from "./gemini-settings.ts";
import { LIMITS, literal, readShellResult, readToolResult, worthReplacing } from "./gemini-tail-call.ts";
import { parseLifecycle } from "./lifecycle.ts";
import { type MilestoneEvents, parseMilestone } from "./milestone.ts";
import { fieldsOf, readPayload, textOf } from "./payload.ts";
import { systemMessage } from "./pre-tool-use.ts";
import type { Answer, HookEvent, Protocol } from "./protocol.ts";
import { parseToolCall, type ToolCall, type ToolEvents, type Tools } from "./tool-call.ts";

/** The last two are Node's. */
const HARMLESS_OPTIONS =
  /^(--approval-mode=(?!plan)|(-[dimopry]|--(debug|model|prompt(-interactive)?|resume|session-id|yolo|skip-trust|output-format|include-directories|screen-reader|max-old-space-size|no-warnings))=)/;

export const GEMINI_EVENTS: ToolEvents = { before: "BeforeTool", after: ["AfterTool"] };
export const GEMINI_MILESTONES: MilestoneEvents = { sessionStart: "SessionStart", prompt: "BeforeAgent" };
export const GEMINI_TOOLS: Tools = {
  shells: ["run_shell_command"],
  writers: ["write_file", "replace"],
  readers: [
    ...["read_file", "read_many_files", "list_directory", "glob", "grep_search", "web_fetch", "google_web_search"],
    ...["list_background_processes", "read_background_output", "list_mcp_resources", "read_mcp_resource"],
    ...["invoke_agent", "complete_task", "activate_skill", "get_internal_docs", "ask_user"],
    ...["write_todos", "update_topic", "enter_plan_mode", "exit_plan_mode"],
  ],
};
/** How a result begins when the command runs on, and the line that lists what it has left running. */
const STILL_RUNNING = /^(<untrusted_context.*\n)?Command (moved to|is running in) background|\nBackground PIDs: \d/;

export const gemini: Protocol = {
  capabilities: {
    program: "gemini",
    leastVersion: "0.72.0",
    route: "rewrite",
    sessionRoute: "after",
    canRewrite: true,
    canDeny: true,
    undoCommand: "! rtk undo",
    hookOnlyVariables: ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "GEMINI_CWD", "GEMINI_PLANS_DIR"],
    instructions: { file: "GEMINI.md", loads: "import" },
    lifecycle: {
      sessionStart: "SessionStart",
      turnStart: "BeforeAgent",
      turnEnd: "AfterAgent",
      beforeCompaction: "PreCompress",
    },
    screen: {
      input: /^ [>*](?: {3}Type your message or @path\/to\/file$|( .*(?:\n {3}.*)*))/gm,
      busy: /\(esc to cancel, .*\n─|^[⠁-⣿] Compressing/m,
      question: /^│ +● +\d+\. /m,
      compact: "/compress",
    },
    headless: {
      fresh: (prompt) => [`--prompt=${prompt}`],
      textOnly: (prompt) => ({
        args: ["--skip-trust", "--policy=no-tools.toml", "--approval-mode=default", `--prompt=${prompt}`],
        files: { "no-tools.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n' },
      }),
      resume: (sessionId, prompt) => [`--resume=${sessionId}`, `--prompt=${prompt}`],
      unattended: {
        harmlessOptions: HARMLESS_OPTIONS,
        options: () => ["--approval-mode=default"],
        sessionVariables: /^(GEMINI_(SESSION_ID|PROJECT_DIR|PLANS_DIR|CWD)|CLAUDE_PROJECT_DIR)$/,
      },
    },
    transcripts: (env) => ({
      folder: join(geminiFolder(env), "tmp"),
      glob: "*/chats/**/*.jsonl",
      format: async () => (await import("./gemini-transcript.ts")).geminiTranscript,
    }),
    afterRouteTools: { shell: "run_shell_command", read: "read_file" },
    worthReplacing,
    shownLength: (length) => Math.min(length, LIMITS.characters),
  },
  parse,
  toolCall,
  answerCall: (decision) => answer(decision, {}),
  milestone: (json) => parseMilestone(json, GEMINI_MILESTONES),
  tellUser: (text) => systemMessage(text.split("\n").map(literal).join("\n")),
  usersHooks: (env) => join(geminiFolder(env), "settings.json"),
  settingsSources: geminiSettingsSources,
};

function toolCall(json: unknown): ToolCall | undefined {
  const call = parseToolCall(json, GEMINI_TOOLS, GEMINI_EVENTS);
  if (!call) return undefined;
  const { tool_response, mcp_context } = fieldsOf(json);
  const [response, mcp] = [fieldsOf(tool_response), fieldsOf(mcp_context)];
  const placed = { ...call, startedIn: call.cwd };
  if (call.kind === "write")
    return { ...placed, ...correctedPaths(call, textOf(fieldsOf(response.returnDisplay).filePath)) };
  if (call.kind === "other") {
    const [server, name] = [textOf(mcp.server_name), textOf(mcp.tool_name)];
    return { ...placed, mcp: server && name ? { server, name } : undefined };
  }
  return {
    ...placed,
    cwd: resolve(call.cwd ?? "", textOf(fieldsOf(call.input).dir_path) ?? ""),
    inBackground: call.inBackground || STILL_RUNNING.test(textOf(response.llmContent) ?? ""),
  };
}

/** Gemini drops a leading `@`, and `replace` looks in subfolders for a relative path that does not exist. */
function correctedPaths({ tool, paths }: ToolCall, real: string | undefined): Partial<ToolCall> {
  const named = [...new Set(paths.flatMap((path) => [path, path.replace(/^@[\\/]*(?=.)/, "")]))];
  return { paths: real ? [real] : named, mayWriteElsewhere: tool === "replace" && !paths.every(isAbsolute) };
}

function parse(json: unknown): HookEvent | undefined {
  const payload = readPayload(json);
  if (!payload) return undefined;
  const { hook_event_name: event, tool_input: input, session_id: sessionId } = payload;
  if (!payload.tool_name) return parseLifecycle(json, gemini.capabilities.lifecycle);
  if (event === "AfterTool" && payload.tool_name !== "run_shell_command") {
    const result = readToolResult(json, payload, payload.tool_name);
    return result && { kind: "tool-result", sessionId, cwd: payload.cwd, ...result };
  }
  if (payload.tool_name !== "run_shell_command" || !input) return undefined;

  const cwd = typeof input.dir_path === "string" ? resolve(payload.cwd ?? "", input.dir_path) : payload.cwd;
  const call = { sessionId, cwd, command: input.command };
  if (event === "AfterTool") {
    const result = readShellResult(json, payload, input.command);
    return result && { kind: "after-command", ...call, ...result, withNotice };
  }
  // On Windows, Gemini's shell is PowerShell.
  if (event !== "BeforeTool" || process.platform === "win32") return undefined;
  const handsOff = input.is_background ? "it runs in the background" : undefined;
  return { kind: "before-command", ...call, handsOff, answer: (decision) => answer(decision, input) };
}

/** Gemini's `allow` skips no confirmation. Its `ask` would turn a policy's denial into a prompt, so it is never sent. */
function answer(decision: Decision, input: object): Answer | undefined {
  if (stopsCommand(decision)) return { json: { decision: "deny", reason: decision.reason } };
  // This is shown to the user only. The model is told after the command.
  const shown = decision.notice ? { systemMessage: decision.notice } : undefined;
  if (decision.action === "pass") return shown && { json: shown };
  const updated = { ...input, command: decision.command };
  return { json: { decision: "allow", hookSpecificOutput: { tool_input: updated }, updated_input: updated, ...shown } };
}

/** A result that read_file replaces loses its added context, so there the notice goes into the file. */
function withNotice(notice: string, answer: Answer | undefined): Answer {
  if (!answer?.file) return { json: { hookSpecificOutput: { additionalContext: notice } } };
  return { ...answer, file: { ...answer.file, text: `${answer.file.text}\n\n<hook_context>${notice}</hook_context>` } };
}
