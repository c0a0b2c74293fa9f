import type { Config } from "../config/config.ts";

/** Who compacts: the pre-tool hook's rewrite, functions in the agent's shell, the post-tool hook, or nobody. */
export type Route = "rewrite" | "shell" | "after" | "none";

/** One of the user's allow, ask or deny rules in an agent's settings. */
export interface PermissionRule {
  effect: "allow" | "ask" | "deny";
  /** As the user wrote it. */
  text: string;
  /** Errs towards true. `command` is one spelling of a command: as typed, unquoted, or without its wrappers. */
  mayMatch(command: string): boolean;
}

/** What the user's own files say about an agent. */
export interface AgentSettings {
  rules: PermissionRule[];
  /** Functions and aliases in the agent's shell, which `rtk name` would go past. */
  functions: string[];
  /** The agent would refuse the answer that the `after` route gives. */
  blocksAfterRoute: boolean;
}

/** How to call rtk from the agent's shell. Both are quoted. */
export interface RtkWords {
  /** `rtk` if the PATH finds this very program, else the same as `absolute`. */
  usual: string;
  absolute: string;
}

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

/** What became of one command of the line, for `rtk explain`. */
export interface Finding {
  command: string;
  /** A dotted id: the rule that covers it, or `skip.*` for why it is left alone. */
  rule: string;
}

/** `notice` is for the model, and has no bearing on whether the command may run.
 * `backUp` asks the caller to take the snapshots itself, because the agent cannot be given a step that does. */
export type Decision =
  | { action: "pass"; reason: string; notice?: string; backUp?: boolean; findings: Finding[] }
  | { action: "rewrite"; command: string; notice?: string; backUp?: boolean; findings: Finding[] }
  | { action: "deny"; reason: string; findings: Finding[] };
