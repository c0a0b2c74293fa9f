import type { Match } from "./commands/match.ts";
import type { Plan } from "./core/format.ts";

/** Loads the formats that the matched rules need, and no others. */
export async function loadPlan(matches: readonly Match[]): Promise<Plan> {
  const chosen = new Map<string, Plan["readers"][number]>();
  let document: Plan["document"];
  const exact = matches.some(({ rule }) => rule.exact);
  // Next to a file's content, a format that expects only its own tool could take that content for noise.
  for (const { rule, call } of matches.filter(({ rule }) => rule.exact || !exact)) {
    for (const format of (await rule.formats?.()) ?? []) {
      chosen.set(format.id, (nest) => format.start(call, nest));
      document ??= format.document;
    }
  }
  const recognised = exact ? [] : (await import("./registry.ts")).RECOGNISED.filter(({ id }) => !chosen.has(id));
  return { rule: matches[0]?.rule.id ?? "none", readers: [...chosen.values()], recognised, exact, document };
}
