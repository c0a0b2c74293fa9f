/** Each word is a list of alternatives, in which `*` stands for any text. A word `**` stands for any words. */
export type Words = string[][];

export const SPOKEN = ["sql", "mongodb", "redis", "code"] as const;

/** What a statement is written in. `code` is a program in another language. */
export type Spoken = (typeof SPOKEN)[number];

/** One of `[[guard.rules]]`, the user's or a pack's. */
export interface GuardRule {
  id: string;
  action: "deny" | "ask" | "warn" | "rewrite";
  /** The program and the words after it. Empty if `matchAny` gives several such commands. */
  match: Words;
  matchAny: Words[];
  /** In place of those: whatever sends statements in this language. */
  speaks: Spoken | undefined;
  /** One of these arguments must be there too, anywhere. */
  withAny: string[];
  /** None of these may be. */
  unless: string[];
  /** Regular expressions, of which one must match a statement that the program is given. */
  statements: string[];
  /** It also holds behind package runners, in scripts, in containers and on other machines. */
  seeThrough: boolean;
  message: string;
  safer: string | undefined;
  /** What a rewrite puts in place of the `match` words. */
  replace: string[];
  examples: string[];
  counterExamples: string[];
}

type WrittenWords = (string | string[])[];
type Lists = "with_any" | "unless" | "statements" | "replace" | "examples" | "counter_examples";

/** A rule as a file has it. */
export type WrittenRule = Pick<GuardRule, "id" | "action" | "message"> &
  Partial<
    Record<Lists, string[]> & {
      match: WrittenWords;
      match_any: WrittenWords[];
      see_through: boolean;
      safer: string;
      speaks: Spoken;
    }
  >;

export function toRule({ id, action, message, safer, ...rule }: WrittenRule): GuardRule {
  const toWords = (words: WrittenWords): Words => words.map((alternatives) => [alternatives].flat());
  return {
    id,
    action,
    message,
    safer,
    match: toWords(rule.match ?? []),
    matchAny: (rule.match_any ?? []).map(toWords),
    speaks: rule.speaks,
    withAny: rule.with_any ?? [],
    unless: rule.unless ?? [],
    statements: rule.statements ?? [],
    // Other rules often point to a runner: one that denies `pytest` asks for `uv run pytest`.
    seeThrough: rule.see_through ?? action === "ask",
    replace: rule.replace ?? [],
    examples: rule.examples ?? [],
    counterExamples: rule.counter_examples ?? [],
  };
}

export const PACK_NAMES = ["databases", "cloud", "containers", "git-remote", "remote-files", "system"] as const;

export type PackName = (typeof PACK_NAMES)[number];

export interface GuardConfig {
  /** Ids of built-in rules and of packs' rules. */
  disabled: string[];
  packs: PackName[];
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
