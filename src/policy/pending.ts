import type { AgentSettings } from "../../protocols/decision.ts";
import type { Line } from "../command/line.ts";
import { readLine } from "../command/read.ts";
import type { Config, Route } from "../config/config.ts";
import type { RtkWords } from "../system/self.ts";
import type { Machine } from "./guard/machine.ts";
import type { ReadFile } from "./sourced.ts";

/** A line that the guard has questions about. */
export interface ConsentRequest {
  line: string;
  /** The guard's reasons. */
  reason: string;
  /** All that the line would run. */
  evidence: string;
}

/** Whether the user has allowed a line, and if not, the code with which they can. */
export interface Consent {
  isGiven: boolean;
  code?: string | undefined;
}

/** A command that an agent is about to run, and all that the engine may know about its circumstances. */
export interface PendingCommand {
  line: Line;
  /** Where it starts, and the hook's environment. */
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  /** What the agent's shell has, if that is more. */
  shellVariables?: PendingCommand["env"];
  /** The agent runs a changed command if it is given one. */
  canRewrite: boolean;
  /** The agent can put a question to the user in this call. */
  canAsk?: boolean | undefined;
  /** The agent's shell does not get the hook's PATH. */
  ownPath?: boolean | undefined;
  route: Route;
  config: Config;
  rtk: RtkWords;
  /** Why nothing may be wrapped for compaction in this call, such as the agent's mode. */
  handsOff?: string | undefined;
  /** Programs that the agent must see under their own name in this call. */
  unwrappable?: readonly string[] | undefined;
  /** For the files that the line sources. */
  readFile?: ReadFile;
  /** For the guard. Loaded only for a line that may write. */
  machine?(): Promise<Machine>;
  /** Uses up an allowance that holds only once. */
  consentTo?(request: ConsentRequest): Promise<Consent>;
  /** Read only when the decision depends on it. */
  settings(): Promise<AgentSettings>;
}

/** The same call with a changed line. */
export const withText = (pending: PendingCommand, text: string): PendingCommand =>
  text === pending.line.text
    ? pending
    : { ...pending, line: readLine(text, pending.cwd, pending.shellVariables ?? pending.env) };
