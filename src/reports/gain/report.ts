import type { ToolOutputShare } from "../tool-output.ts";
import type { Saving } from "./savings.ts";
import {
  localTime,
  type SuspectRule,
  suspectRules,
  type Total,
  totalOf,
  totalsByCommand,
  totalsByPeriod,
} from "./totals.ts";

export const SECTIONS = ["commands", "daily", "weekly", "monthly", "history"] as const;
export type Section = (typeof SECTIONS)[number];

export interface Report {
  total: Total;
  allToolOutput: ToolOutputShare | undefined;
  sections: Partial<Record<Section, Total[]>>;
  suspectRules: SuspectRule[];
}

export const HISTORY_LENGTH = 20;

const BUILDERS: Record<Section, (savings: readonly Saving[]) => Total[]> = {
  commands: totalsByCommand,
  daily: (savings) => totalsByPeriod(savings, "day"),
  weekly: (savings) => totalsByPeriod(savings, "week"),
  monthly: (savings) => totalsByPeriod(savings, "month"),
  history: (savings) =>
    savings.slice(-HISTORY_LENGTH).map((one) => totalOf(`${localTime(new Date(one.time))} ${one.name}`, [one])),
};

export function buildReport(
  savings: readonly Saving[],
  sections: readonly Section[],
  allToolOutput: ToolOutputShare | undefined,
): Report {
  return {
    total: totalOf("total", savings),
    allToolOutput,
    sections: Object.fromEntries(sections.map((section) => [section, BUILDERS[section](savings)])),
    suspectRules: suspectRules(savings),
  };
}
