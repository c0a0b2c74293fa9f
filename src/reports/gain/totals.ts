import { percentOf } from "../tool-output.ts";
import type { Saving } from "./savings.ts";

/** Estimated tokens, added up under one label: a command's name, a day, a rule. */
export interface Total {
  label: string;
  commands: number;
  baseline: number;
  shown: number;
  cost: number;
  saved: number;
  percent: number;
  recalls: number;
  reruns: number;
}

export type Period = "day" | "week" | "month";

const QUARTER_HOUR_MS = 900_000;
/** A rule is named once this many of its omissions, and this share of them, were followed by a second look. */
const SUSPECT = { count: 3, share: 0.2 };

export function totalOf(label: string, savings: readonly Saving[]): Total {
  const sum = (pick: (saving: Saving) => number): number => savings.reduce((total, saving) => total + pick(saving), 0);
  const [baseline, shown, cost] = [sum((b) => b.baseline), sum((b) => b.shown), sum((b) => b.cost)];
  const saved = baseline - shown - cost;
  const percent = percentOf(saved, baseline);
  const [recalls, reruns] = [sum((b) => b.recalls), sum((b) => b.reruns)];
  return { label, commands: savings.length, baseline, shown, cost, saved, percent, recalls, reruns };
}

function totalsBy(savings: readonly Saving[], labelOf: (saving: Saving) => string): Total[] {
  return [...Map.groupBy(savings, labelOf)].map(([label, group]) => totalOf(label, group));
}

export function totalsByCommand(savings: readonly Saving[]): Total[] {
  return totalsBy(savings, ({ name }) => name).sort((a, b) => b.saved - a.saved);
}

/** In local time. A week goes by the date of its Monday. */
export function totalsByPeriod(savings: readonly Saving[], period: Period): Total[] {
  // Every time zone's day starts on a quarter hour, so one date serves all the savings within it.
  const labels = new Map<number, string>();
  return totalsBy(savings, ({ time }) => {
    const slot = Math.floor(time / QUARTER_HOUR_MS);
    const label = labels.get(slot) ?? periodLabel(time, period);
    labels.set(slot, label);
    return label;
  });
}

function periodLabel(time: number, period: Period): string {
  const date = new Date(time);
  if (period === "week") date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  return localTime(date).slice(0, period === "month" ? 7 : 10);
}

/** `2024-03-01 14:05:09`. */
export function localTime(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}

export interface SuspectRule {
  rule: string;
  compactions: number;
  secondLooks: number;
}

/** Rules whose omissions the model often had to fetch after all. */
export function suspectRules(savings: readonly Saving[]): SuspectRule[] {
  const omitting = savings.filter(({ leftOut }) => leftOut);
  return [...Map.groupBy(omitting, ({ rule }) => rule)]
    .map(([rule, group]) => ({
      rule,
      compactions: group.length,
      secondLooks: group.filter((b) => b.recalls + b.reruns > 0).length,
    }))
    .filter(
      ({ compactions, secondLooks }) => secondLooks >= SUSPECT.count && secondLooks >= compactions * SUSPECT.share,
    );
}
