import type { Config } from "../src/config/config.ts";
import type { Capabilities, Environment } from "./capabilities.ts";
import type { AgentSettings, Decision, PermissionRule } from "./decision.ts";
import type { LifecycleEvent } from "./lifecycle.ts";
import type { Milestone, Turn } from "./milestone.ts";
import type { ToolCall } from "./tool-call.ts";

export type { Capabilities, Environment };

/** An agent's wire format and abilities. It does no I/O: it names files, and the hook reads and writes them. */
export interface Protocol {
  capabilities: Capabilities;
  /** Undefined for a payload that is none of rtk's business. */
  parse(payload: unknown, env: Environment): HookEvent | undefined;
  /** The same payload as the start or end of a call that may change files. */
  toolCall?(payload: unknown, env: Environment): ToolCall | undefined;
  /** Answers the start of a call that `parse` does not take. Without `canAsk`, a question becomes a denial. */
  answerCall?(decision: Exclude<Decision, { action: "rewrite" }>): Answer | undefined;
  /** The same payload as a moment that undo marks. */
  milestone?(payload: unknown, env: Environment): Milestone | undefined;
  /** An answer that only shows the user a text, as it is; absent where the agent has none. */
  tellUser?(text: string): Answer;
  /** A quicker way than `undoCommand`, which the agent knows only if one of these files exists. */
  slashUndo?(project: string, env: Environment): { command: string; files: string[] };
  /** The user's own file of hooks, for an agent whose sessions check in. */
  usersHooks?(env: Environment): string;
  /** The shell files that the agent runs before each command of a session. */
  sessionFiles?(sessionId: string, env: Environment): Pick<SettingsSource, "path" | "glob">[];
  /** Rules that hold whatever the user's files say. */
  builtInRules?: readonly PermissionRule[];
  /** The user's files that bear on a command run in `cwd`. */
  settingsSources(cwd: string, env: Environment): SettingsSource[];
}

export interface SettingsSource {
  /** A file, or with `glob` a folder. */
  path: string;
  glob?: string;
  /** Of the files that match, only the one changed last is read. */
  newestOnly?: boolean;
  /** Throws if the text cannot be understood, and rtk then assumes that its rules match everything. */
  read(text: string): Partial<AgentSettings> | Promise<Partial<AgentSettings>>;
}

export interface Answer {
  json?: object;
  /** To be written before the answer is given. */
  file?: { path: string; text: string };
  /** To be called after it is given. */
  onGiven?(): void;
}

export interface SessionEvent {
  sessionId: string | undefined;
  cwd: string | undefined;
}

export interface BeforeCommand extends SessionEvent {
  kind: "before-command";
  command: string;
  /** Why nothing may be wrapped for compaction in this call. */
  handsOff?: string | undefined;
  /** The user has told the agent to refuse whatever it would ask about. */
  promptsAreOff?: boolean | undefined;
  /** The agent reads the output while the command runs. */
  inBackground?: boolean | undefined;
  /** Programs that the agent must see under their own name in this call. */
  unwrappable?: readonly string[];
  answer(decision: Decision): Answer | undefined;
}

/** A finished call whose result the post-tool hook may replace. */
export interface Replaceable extends SessionEvent {
  /** The agent's name for the tool, where the user's other hooks have to be minded. */
  tool?: string;
  /** For an agent that takes a new result only by reading `Answer.file` with a tool of its own. */
  readBack?: {
    tool: string;
    /** Where the file goes. */
    folder: string;
    /** The agent refuses to read what this folder's ignore files name. */
    project: string;
    /** A folder that exists once the session has started a subagent. */
    subagents: string;
  };
}

export interface AfterCommand extends Replaceable {
  kind: "after-command";
  command: string;
  output: string;
  exit: number | undefined;
  /** Undefined if the agent could not show this text whole. `id` is unique, for naming a file. */
  answer(compacted: string, id: string): Answer | undefined;
  /** Only where `BeforeCommand.answer` cannot pass a notice to the model: adds it to the result, or to `answer`. */
  withNotice?(notice: string, answer: Answer | undefined): Answer;
}

/** What the result of a tool other than the shell holds. */
export type ResultContent =
  /** Lines found in `path`, a folder or a single file. */
  | { kind: "matches"; path: string; withContext: boolean }
  | { kind: "paths" }
  /** The file around an edit, in which the model wrote this text. */
  | { kind: "edit"; written: string }
  | { kind: "mcp"; server: string; name: string; input: Record<string, unknown> };

export interface ToolResult extends Replaceable {
  kind: "tool-result";
  tool: string;
  content: ResultContent;
  texts: string[];
  /** Takes a text for each of `texts`; otherwise as for a command. */
  answer(texts: string[], id: string): Answer | undefined;
}

/** Another agent has run this agent's hook. Its own hook does the work, so that nothing is done twice. */
export interface ForeignCall {
  kind: "foreign-call";
  answer: Answer | undefined;
}

/** The user has typed the agent's command for `rtk undo`. */
export interface UndoRequest extends Omit<Turn, "text"> {
  kind: "undo-request";
  /** What follows the command's name. */
  args: string;
  /** Shows the text, and ends the turn before the model is asked. */
  answer(text: string): Answer;
}

export type HookEvent = BeforeCommand | AfterCommand | ToolResult | LifecycleEvent | UndoRequest | ForeignCall;

/** Who called the hook, and from where. */
export interface HookContext {
  agent: string;
  protocol: Protocol;
  cwd: string;
  config: Config;
}
