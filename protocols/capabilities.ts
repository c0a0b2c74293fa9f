import type { Route } from "../src/config/config.ts";
import type { Screen } from "./screen.ts";
import type { TranscriptFormat } from "./transcript.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** What an agent can do. The rest of rtk reads this, never the agent's name, and leaves out what is missing here. */
export interface Capabilities {
  /** The executable's name. */
  program: string;
  /** The oldest version that the adapter is known to work with; absent if it was never run against the agent. */
  leastVersion?: string;
  /** The route when nothing is known about the session. */
  route: Route;
  /** The route once the session's start hook has checked in. */
  sessionRoute?: "shell" | "after";
  /** Whether the pre-tool hook can change a command. */
  canRewrite: boolean;
  /** Whether the pre-tool hook can stop a command. */
  canDeny: boolean;
  /** Whether it can have the user asked, with the user's deny rules still in force. */
  canAsk?: boolean;
  /** The variable in the agent's shell that holds the session's id, as its hooks get it. */
  sessionVariable?: string;
  /** What the user types in the agent to run `rtk undo` there. */
  undoCommand?: string;
  /** Variables that the agent sets for hooks, and that are empty in its shell. */
  hookOnlyVariables?: readonly string[];
  /** The agent's shell does not get the hook's PATH, so rtk must be called by its full path there. */
  ownPath?: boolean;
  /** The JSON to print when rtk has nothing to say; absent where silence will do. */
  idleAnswer?: object;
  instructions: Instructions;
  lifecycle: Lifecycle;
  headless?: Headless;
  screen?: Screen;
  /** Where the agent keeps its sessions, and how to read them if rtk can. */
  transcripts?(env: Environment): { folder: string; glob: string; format?(): Promise<TranscriptFormat> };
  /** Where the `after` route works by a follow-up call: the shell's tool, and the one that reads the new result. */
  afterRouteTools?: { shell: string; read: string };
  /** Where replacing a result costs the user the agent's own view of it: whether saving these bytes is worth that. */
  worthReplacing?(before: number, after: number): boolean;
  /** How many characters of an output the model gets, after the agent's own truncation; absent if not known. */
  shownLength?(length: number, failed: boolean): number;
}

export interface Instructions {
  /** The name of the user's file that the agent loads. */
  file: string;
  /** An `@RTK.md` line in it, a marked block in it, a file of rtk's own, or a file named in the agent's settings. */
  loads: "import" | "block" | "own-file" | "setting";
}

/** The agent's name for each event of a session that its protocol can parse. */
export interface Lifecycle {
  sessionStart?: string;
  /** Only for an agent that starts no session after a compaction. */
  turnStart?: string;
  turnEnd?: string;
  beforeCompaction?: string;
}

/** Arguments for `program` that run one turn with no terminal. They grant no permission, and the prompt stays text. */
export interface Headless {
  fresh(prompt: string): string[];
  /** For a reply and nothing else, with as few tools as the agent allows. Its folder holds only `files`. */
  textOnly?(prompt: string): { args: string[]; files?: Record<string, string> };
  resume?(sessionId: string, prompt: string): string[];
  unattended?: Unattended;
}

/** How to resume a session that nobody watches, with no wider permissions than it had. */
export interface Unattended {
  /** Matches `OPTION=VALUE` for the agent's options that narrow nothing. A session with any other is not resumed. */
  harmlessOptions: RegExp;
  /** Options that keep the user's settings from choosing a wider mode than the session's last one. */
  options(mode: string | undefined): string[];
  /** The variables that the agent sets for its hooks, which a new run must not inherit. */
  sessionVariables?: RegExp;
}
