import type { Match } from "./commands/match.ts";
import type { Plan } from "./core/format.ts";

/** Loads the formats that the matched rules need, and no others. */
export async function loadPlan(matches: readonly Match[]): Promise<Plan> {
  const chosen = new Map<string, Plan["readers"][number]>();
  for (const { rule, call } of matches) {
    for (const format of (await rule.formats?.()) ?? []) chosen.set(format.id, () => format.start(call));
  }
  const exact = matches.some(({ rule }) => rule.exact);
  const recognised = exact ? [] : (await import("./registry.ts")).RECOGNISED.filter(({ id }) => !chosen.has(id));
  return { rule: matches[0]?.rule.id ?? "none", readers: [...chosen.values()], recognised, exact };
}
