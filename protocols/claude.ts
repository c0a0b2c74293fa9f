import { join } from "node:path";
import { isWithin } from "../src/system/folders.ts";
import { readResult } from "./claude-result.ts";
import { claudeFolder, claudeSettingsSources } from "./claude-settings.ts";
import type { Decision } from "./decision.ts";
import { parseLifecycle } from "./lifecycle.ts";
import { type MilestoneEvents, parseMilestone, USUAL_MILESTONES } from "./milestone.ts";
import { fieldsOf, readPayload, textOf } from "./payload.ts";
import { denial, denialOrQuestion, preToolUse, question, systemMessage } from "./pre-tool-use.ts";
import type { Answer, Environment, HookEvent, Protocol, UndoRequest } from "./protocol.ts";
import { parseToolCall, type ToolCall, type Tools } from "./tool-call.ts";

/** Cursor and Copilot also run the hooks in Claude's settings. They set Claude's variables too, so the payload tells. */
const isFromCursor = (json: object): boolean => "cursor_version" in json;
const isFromCopilot = ({ timestamp, transcript_path }: Record<string, unknown>): boolean =>
  timestamp !== undefined && String(transcript_path ?? "/events.jsonl").endsWith("/events.jsonl");
/** So does Devin, whose payloads name no transcript. */
const isFromDevin = (json: object, env: Environment): boolean =>
  !!env.DEVIN_PROJECT_DIR && !("transcript_path" in json);

/** In these modes a command that Claude does not know as read-only is refused, not asked about. */
const STRICT_MODES = ["plan", "dontAsk", "auto"];
/** Claude defines these as shell functions that run its own built-in versions. */
const BUILT_IN_TOOLS = ["grep", "find", "rg"];
const HARMLESS_OPTIONS =
  /^(-[cdnprw]|--(print|continue|resume|session-id|fork-session|name|worktree|ide|debug|verbose|effort|(fallback-)?model|(in|out)put-format|add-dir|allowed(Tools|-tools)|permission-(mode|prompt-tool)|(allow-)?dangerously-skip-permissions))=/;

export const CLAUDE_TOOLS: Tools = {
  shells: ["Bash", "PowerShell", "Monitor"],
  monitors: ["Monitor"],
  writers: ["Write", "Edit", "MultiEdit", "NotebookEdit"],
  readers: [
    ...["Read", "Grep", "Glob", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Skill"],
    ...["Agent", "Task", "Workflow", "ListAgents", "SendMessage", "AskUserQuestion"],
    ...["TodoWrite", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "TaskStop"],
    ...["EnterPlanMode", "ExitPlanMode", "ScheduleWakeup", "ReportFindings"],
  ],
};
export const CLAUDE_MILESTONES: MilestoneEvents = { ...USUAL_MILESTONES, batchEnd: "PostToolBatch" };

const UNDO_COMMAND = "rtk-undo";
export const UNDO_COMMAND_FILE = join("commands", `${UNDO_COMMAND}.md`);
const TYPED_UNDO = new RegExp(`^\\s*/${UNDO_COMMAND}(?!\\S)(.*)`, "s");
/** Where Claude makes its worktrees. */
const WORKTREE = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

export const claude: Protocol = {
  capabilities: {
    program: "claude",
    leastVersion: "2.1.358",
    route: "rewrite",
    sessionRoute: "shell",
    canRewrite: true,
    canDeny: true,
    canAsk: true,
    sessionVariable: "CLAUDE_CODE_SESSION_ID",
    undoCommand: "! rtk undo",
    hookOnlyVariables: ["CLAUDE_PROJECT_DIR"],
    instructions: { file: "CLAUDE.md", loads: "import" },
    lifecycle: { sessionStart: "SessionStart", turnEnd: "Stop", beforeCompaction: "PreCompact" },
    screen: {
      input: /^─.*\n❯(.*(?:\n(?!─).*)*)(?=\n─)/gm,
      // Only below the last rule: the conversation may hold the same words.
      busy: /esc to interrupt[^─]*$/,
      question: /^ +❯ \d+\. /m,
      compact: "/compact",
    },
    headless: {
      fresh: (prompt) => ["-p", "--", prompt],
      textOnly: (prompt) => ({
        args: ["-p", "--tools=", "--strict-mcp-config", "--no-session-persistence", "--", prompt],
      }),
      resume: (sessionId, prompt) => ["-p", `--resume=${sessionId}`, "--", prompt],
      unattended: {
        harmlessOptions: HARMLESS_OPTIONS,
        options: (mode = "plan") => [`--permission-mode=${["plan", "dontAsk"].includes(mode) ? mode : "default"}`],
        sessionVariables: /^(CLAUDECODE|CLAUDE_(ENV_FILE|PID|PROJECT_DIR|CODE_(SESSION_ID|ENTRYPOINT)))$/,
      },
    },
    transcripts: (env) => ({
      folder: join(claudeFolder(env), "projects"),
      glob: "**/*.jsonl",
      format: async () => (await import("./claude-transcript.ts")).claudeTranscript,
    }),
    // A long success is saved to a file, of which the model gets the start. A long failure loses its middle.
    shownLength: (length, failed) => (failed ? Math.min(length, 10_000) : length > 30_000 ? 2000 : length),
  },
  parse,
  toolCall,
  answerCall: denialOrQuestion,
  milestone: (json) => (undoRequest(json) ? undefined : parseMilestone(json, CLAUDE_MILESTONES)),
  tellUser: systemMessage,
  slashUndo: (project, env) => ({
    command: `/${UNDO_COMMAND}`,
    files: [claudeFolder(env), join(project, ".claude")].map((folder) => join(folder, UNDO_COMMAND_FILE)),
  }),
  usersHooks: (env) => join(claudeFolder(env), "settings.json"),
  sessionFiles: (sessionId, env) => [
    ...(env.CLAUDE_ENV_FILE ? [{ path: env.CLAUDE_ENV_FILE }] : []),
    { path: join(claudeFolder(env), "session-env", sessionId), glob: "*.sh" },
  ],
  settingsSources: claudeSettingsSources,
};

function toolCall(json: unknown, env: Environment): ToolCall | undefined {
  const call = parseToolCall(json, CLAUDE_TOOLS);
  const isOwnNote = (path: string): boolean =>
    ["plans", "projects"].some((name) => isWithin(path, join(claudeFolder(env), name)));
  if (!call || (call.kind === "write" && call.paths.some(isOwnNote))) return undefined;
  const { tool_response, mcp_server, permission_mode } = fieldsOf(json);
  const { backgroundTaskId, worktreePath } = fieldsOf(tool_response);
  const removesWorktree = call.tool === "ExitWorktree" && fieldsOf(call.input).action === "remove";
  const worktree = removesWorktree && (textOf(worktreePath) ?? WORKTREE.exec(call.cwd ?? "")?.[0] ?? call.cwd);
  return {
    ...call,
    startedIn: env.CLAUDE_PROJECT_DIR,
    mcp: call.mcp && { ...call.mcp, server: textOf(fieldsOf(mcp_server).name) ?? call.mcp.server },
    removes: worktree ? [worktree] : [],
    inBackground: call.inBackground || backgroundTaskId !== undefined,
    promptsAreOff: permission_mode === "dontAsk",
  };
}

function undoRequest(json: unknown): UndoRequest | undefined {
  const turn = parseMilestone(json);
  const args = turn?.kind === "prompt" ? TYPED_UNDO.exec(turn.text ?? "")?.[1] : undefined;
  if (!turn || args === undefined) return undefined;
  // Unlike a `block`, this leaves the input box empty, and tells the model with its next request.
  return { ...turn, kind: "undo-request", args, answer: (stopReason) => ({ json: { continue: false, stopReason } }) };
}

function parse(json: unknown, env: Environment): HookEvent | undefined {
  if (isFromCursor(Object(json))) return { kind: "foreign-call", answer: { json: {} } };
  if (isFromCopilot(Object(json)) || isFromDevin(Object(json), env)) return { kind: "foreign-call", answer: undefined };
  const payload = readPayload(json);
  if (!payload) return undefined;
  const { hook_event_name: event, tool_input: input, permission_mode: mode = "default" } = payload;
  const session = { sessionId: payload.session_id, cwd: payload.cwd };
  if (event === "PostToolUse" && payload.tool_name) {
    const result = readResult(payload.tool_name, json);
    return result && { kind: "tool-result", ...session, tool: payload.tool_name, ...result };
  }
  if (event === CLAUDE_MILESTONES.prompt) return undoRequest(json);
  if (event !== "PreToolUse") {
    const moment = parseLifecycle(json, claude.capabilities.lifecycle);
    return moment?.kind === "session-start" ? { ...moment, shellFile: env.CLAUDE_ENV_FILE } : moment;
  }
  if (!["Bash", "Monitor"].includes(payload.tool_name ?? "") || !input) return undefined;
  const inBackground = !!input.run_in_background || payload.tool_name === "Monitor";

  // In an isolated worktree Claude refuses a git command that it cannot see as one.
  const isolated = `${payload.cwd} ${input.command}`.includes(".claude/worktrees");
  const strict = STRICT_MODES.includes(mode) ? `Claude is in ${mode} mode` : undefined;
  return {
    kind: "before-command",
    ...session,
    command: input.command,
    handsOff: inBackground ? "it runs in the background" : strict,
    // A hook's `ask` would turn this mode's refusal into a prompt.
    promptsAreOff: mode === "dontAsk",
    inBackground,
    unwrappable: [...(isolated ? ["git"] : []), ...(env.CLAUDE_PID ? BUILT_IN_TOOLS : [])],
    answer: (decision) => answer(decision, input),
  };
}

/** Never `allow`: that would skip the user's approval. */
function answer(decision: Decision, input: object): Answer | undefined {
  if (decision.action === "deny") return denial(decision.reason);
  const command = decision.action === "pass" ? undefined : decision.command;
  const fields = { updatedInput: command && { ...input, command }, additionalContext: decision.notice };
  if (decision.action === "ask") return question(decision.reason, fields);
  return command || decision.notice ? preToolUse(fields) : undefined;
}
