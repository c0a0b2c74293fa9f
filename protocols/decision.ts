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
  /** Some subagent lacks the tool that this answer needs. */
  limitsSubagents: boolean;
  /** Hooks other than rtk's. */
  otherHooks: OtherHook[];
}

export interface OtherHook {
  when: "before" | "after";
  matches(tool: string): boolean;
}

/** What became of one command of the line, for `rtk explain`. */
export interface Ruling {
  command: string;
  /** A dotted id: the rule that covers it, or `skip.*` for why it is left alone. */
  rule: string;
}

/** `notice` is for the model, and has no bearing on whether the command may run. */
export type Decision =
  | { action: "pass"; reason: string; notice?: string; rulings: Ruling[] }
  | { action: "rewrite"; command: string; notice?: string; rulings: Ruling[] }
  /** The user decides. `command` is given only if it is not the typed one. */
  | { action: "ask"; reason: string; command?: string; notice?: string; rulings: Ruling[] }
  | { action: "deny"; reason: string; rulings: Ruling[] };

/** For an agent without `canAsk`, where a question must never pass for consent. */
export const stopsCommand = (decision: Decision): decision is Extract<Decision, { action: "ask" | "deny" }> =>
  decision.action === "deny" || decision.action === "ask";

/** The line that runs under a decision, if it runs. */
export const lineToRun = (decision: Decision, typed: string): string =>
  ("command" in decision && decision.command) || typed;
