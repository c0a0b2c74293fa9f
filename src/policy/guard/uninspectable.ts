import { baseName } from "../../command/call.ts";
import type { GuardRule } from "../../config/guard.ts";
import { matchesWildcards } from "../../system/wildcards.ts";
import { commandsOf } from "./concerns.ts";
import { CONDITIONS } from "./conditions.ts";
import { CLIENTS } from "./databases/clients.ts";
import { DISK_DEVICE, FORMATTER } from "./disks.ts";

const DESTRUCTIVE = new RegExp(
  `\\b(rm\\s|diskutil\\s|${FORMATTER.source}\\b)|\\s(--?delete|--hard)\\b|\\bgit (clean|restore|checkout)\\b|${DISK_DEVICE.source}`,
);
const DESTRUCTIVE_STATEMENT = /\b(drop|truncate|delete|flush(all|db))/i;

/** For a line that cannot be inspected: whether its text names something destructive, or has all words of a rule that stops. */
export function namesDestruction(line: string, rules: readonly GuardRule[]): boolean {
  const text = line.replace(/\\\n|["'\\]/g, "");
  const words = [...new Set(text.split(/[\s;&|()<>`]+/))].flatMap((word) => [word, baseName(word)]);
  const occurs = (pattern: string): boolean => words.some((word) => matchesWildcards(pattern, word));
  const mayMatch = (rule: GuardRule): boolean => {
    if (rule.speaks)
      return (
        DESTRUCTIVE_STATEMENT.test(text) && [...CLIENTS].some(([name, { subcommand }]) => !subcommand && occurs(name))
      );
    // A lone word such as `kill` or `find` says nothing where the rule's condition cannot be checked.
    const commands = commandsOf(rule).filter(
      ({ length }) => length > 1 || !(rule.id in CONDITIONS) || rule.id.startsWith("databases."),
    );
    return (
      (rule.withAny.length === 0 || rule.withAny.some(occurs)) &&
      commands.some((command) => command.every((alternatives) => alternatives.some(occurs)))
    );
  };
  return (
    DESTRUCTIVE.test(text) || rules.some((rule) => (rule.action === "deny" || rule.action === "ask") && mayMatch(rule))
  );
}
