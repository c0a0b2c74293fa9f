import type { BeforeCompaction, SessionStart, TurnEnd, TurnStart } from "../../protocols/lifecycle.ts";
import type { HookContext } from "../../protocols/protocol.ts";

export interface EndedCommand {
  /** A program's argv, or a whole shell line. */
  command: readonly string[] | string;
  cwd: string;
  agent: string | undefined;
  exit: number | undefined;
  /** Makes sure that the raw output is stored, and gives its recall id. */
  keepOutput(): string | undefined;
}

/** A handler that throws is skipped, and the other features still run. */
export interface Feature {
  /** Gives text to put before the model. */
  sessionStart?(event: SessionStart, context: HookContext): Promise<string | undefined>;
  turnStart?(event: TurnStart, context: HookContext): Promise<string | undefined>;
  turnEnd?(event: TurnEnd, context: HookContext): Promise<Continuation | undefined>;
  beforeCompaction?(event: BeforeCompaction, context: HookContext): Promise<void>;
  /** Ends its processes, and gives a line for each: `all` that store data, or those that an uninstall has turned off. */
  stop?(all: boolean): Promise<string[]>;
}

/** Keeps a turn going. */
export interface Continuation {
  text: string;
  /** Called once the agent has been given the text. */
  onGiven?(): void;
}
