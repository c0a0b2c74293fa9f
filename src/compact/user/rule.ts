import type { LineFilter } from "../../config/schemas.ts";
import type { CommandRule } from "../commands/rule.ts";

/** The rule of the first of the user's filters that matches one of a command's spellings. */
export function userRule(
  spellings: readonly string[],
  filters: Record<string, LineFilter>,
  builtIn: CommandRule | undefined,
): CommandRule | undefined {
  const found = Object.entries(filters).find(([, filter]) => spellings.some((line) => filter.match_command.test(line)));
  if (!found) return undefined;
  const [id, filter] = [`user.${found[0]}`, found[1]];
  const below = filter.after_built_in ? builtIn : undefined;
  return {
    id,
    programs: [],
    exact: below ? below.exact : true,
    alone: true,
    formats: async () => {
      if (below)
        return [(await import("./after-built-in.ts")).afterBuiltIn(id, filter, (await below.formats?.()) ?? [])];
      const { LineFilterReader } = await import("./line-filter.ts");
      return [{ id, start: () => new LineFilterReader(filter) }];
    },
  };
}
