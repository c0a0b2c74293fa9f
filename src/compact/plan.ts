import { combinedRule, type Match } from "./commands/match.ts";
import type { Plan } from "./core/format.ts";

/** Loads the formats that the matched rules need, and no others. */
export async function loadPlan(matches: readonly Match[]): Promise<Plan> {
  const { id: rule, formats, exact = false } = combinedRule(matches);
  const chosen = (await formats?.()) ?? [];
  const known = exact ? [] : (await import("./registry.ts")).RECOGNISED;
  return {
    rule,
    readers: chosen.map((format) => (nest) => format.start(undefined, nest)),
    recognised: known.filter(({ id }) => !chosen.some((format) => format.id === id)),
    exact,
    cutsToFit: !exact,
    document: chosen.find(({ document }) => document)?.document,
  };
}
