/** One of the user's `[[guard.rules]]`. */
export interface GuardRule {
  id: string;
  action: "deny" | "ask" | "warn" | "rewrite";
  /** The program and the words after it. Each is a list of alternatives, in which `*` stands for anything. */
  match: string[][];
  /** One of these arguments must be there too, anywhere. */
  withAny: string[];
  /** None of these may be. */
  unless: string[];
  message: string;
  /** What a rewrite puts in place of the `match` words. */
  replace: string[];
  examples: string[];
  counterExamples: string[];
}

export interface GuardConfig {
  /** Ids of built-in rules. */
  disabled: string[];
  rules: GuardRule[];
}

export const BUILT_IN_RULES = [
  "guard.delete-root",
  "guard.delete-home",
  "guard.delete-system",
  "guard.empty-variable",
  "guard.write-disk",
  "guard.mkfs",
  "guard.uninspectable",
] as const;
