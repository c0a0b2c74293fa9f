import type { Booking } from "./bookings.ts";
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
  sections: Partial<Record<Section, Total[]>>;
  suspectRules: SuspectRule[];
}

export const HISTORY_LENGTH = 20;

const BUILDERS: Record<Section, (bookings: readonly Booking[]) => Total[]> = {
  commands: totalsByCommand,
  daily: (bookings) => totalsByPeriod(bookings, "day"),
  weekly: (bookings) => totalsByPeriod(bookings, "week"),
  monthly: (bookings) => totalsByPeriod(bookings, "month"),
  history: (bookings) =>
    bookings.slice(-HISTORY_LENGTH).map((one) => totalOf(`${localTime(new Date(one.time))} ${one.name}`, [one])),
};

export function buildReport(bookings: readonly Booking[], sections: readonly Section[]): Report {
  return {
    total: totalOf("total", bookings),
    sections: Object.fromEntries(sections.map((section) => [section, BUILDERS[section](bookings)])),
    suspectRules: suspectRules(bookings),
  };
}
