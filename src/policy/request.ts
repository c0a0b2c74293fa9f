import type { AgentSettings } from "../../protocols/decision.ts";
import type { Config, Route } from "../config/config.ts";
import type { RtkWords } from "../system/self.ts";

/** A command that an agent is about to run, and all that the engine may know about its circumstances. */
export interface Request {
  command: string;
  /** Where it starts, and the hook's environment. */
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  /** The agent runs a changed command if it is given one. */
  canRewrite: boolean;
  /** An added `rtk save` step changes no permission's outcome. */
  takesSaveStep?: boolean | undefined;
  /** The agent's shell does not get the hook's PATH. */
  ownPath?: boolean | undefined;
  /** The agent prompts for a `{ ...; }` even if every command in it is allowed. */
  asksAboutGroups?: boolean | undefined;
  route: Route;
  config: Config;
  rtk: RtkWords;
  /** Why nothing may be wrapped for compaction in this call, such as the agent's mode. */
  handsOff?: string | undefined;
  /** Programs that the agent must see under their own name in this call. */
  unwrappable?: readonly string[] | undefined;
  /** False only if nothing of this name is in `cwd`. */
  mayExist?(path: string): boolean;
  /** Read only when the decision depends on it. */
  settings(): Promise<AgentSettings>;
}
