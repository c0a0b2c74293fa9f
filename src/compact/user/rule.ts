import type { LineFilter } from "../../config/schemas.ts";
import type { CommandRule } from "../commands/rule.ts";

/** The rule of the first of the user's filters that matches one of a command's spellings. */
export function userRule(spellings: readonly string[], filters: Record<string, LineFilter>): CommandRule | undefined {
  const found = Object.entries(filters).find(([, filter]) => spellings.some((line) => filter.match_command.test(line)));
  if (!found) return undefined;
  const id = `user.${found[0]}`;
  return {
    id,
    programs: [],
    exact: true,
    alone: true,
    formats: async () => {
      const { LineFilterReader } = await import("./line-filter.ts");
      return [{ id, start: () => new LineFilterReader(found[1]) }];
    },
  };
}
