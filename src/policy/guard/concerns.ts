import { programsIn } from "../../command/launchers.ts";
import type { Line } from "../../command/line.ts";
import { plain } from "../../command/marks.ts";
import type { GuardRule, Words } from "../../config/guard.ts";
import { matchesWildcards } from "../../system/wildcards.ts";

export const commandsOf = ({ match, matchAny }: GuardRule): Words[] => (match.length > 0 ? [match] : matchAny);

/** False only if the rule is about none of these programs. */
export const mayConcern = (rule: GuardRule, programs: readonly string[]): boolean =>
  commandsOf(rule).some(([patterns = []]) =>
    patterns.some((pattern) => pattern.includes("/") || programs.some((name) => matchesWildcards(pattern, name))),
  );

/** False only if the rule matches nothing in a line. It loads none of the guard. */
export const mayMatchLine = (rule: GuardRule, { invocations }: Line): boolean =>
  invocations.some((invocation) => {
    const words = [...programsIn(invocation).map(({ name }) => name), ...invocation.words.map(plain)];
    const occurs = (pattern: string): boolean => words.some((word) => matchesWildcards(pattern, word));
    return commandsOf(rule).some((command) => command.every((alternatives) => alternatives.some(occurs)));
  });
