import type { Report, Section } from "../reports/gain/report.ts";
import { SHARE_DAYS } from "../reports/gain/share.ts";
import type { Total } from "../reports/gain/totals.ts";
import type { ToolOutputShare } from "../reports/tool-output.ts";
import { formatCount, formatTable, styled } from "./terminal.ts";

const FIRST_HEADING: Record<Section, string> = {
  commands: "Command",
  daily: "Day",
  weekly: "Week of",
  monthly: "Month",
  history: "Latest",
};
const COLUMNS = ["commands", "baseline", "shown", "cost", "saved", "percent", "recalls", "reruns"] as const;
const CHART_WIDTH = 40;

const sectionsOf = (report: Report): [Section, Total[]][] => Object.entries(report.sections) as [Section, Total[]][];

export function asJson({ total, allToolOutput, sections, suspectRules }: Report): string {
  return JSON.stringify(
    { version: 1, unit: "estimated tokens", total, allToolOutput, ...sections, suspectRules },
    null,
    2,
  );
}

export function asCsv(report: Report): string {
  const rows = [["total", [report.total]] as const, ...sectionsOf(report)].flatMap(([section, totals]) =>
    totals.map((total) => [section, csvText(total.label), ...COLUMNS.map((column) => total[column])]),
  );
  const headings = COLUMNS.map((column) =>
    /^(baseline|shown|cost|saved)$/.test(column) ? `${column}_estimated_tokens` : column,
  );
  return [["section", "label", ...headings], ...rows].map((row) => row.join(",")).join("\n");
}

/** A spreadsheet would run a cell that starts like a formula. */
function csvText(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function asText(report: Report, chartDays: readonly Total[]): string {
  const { commands, baseline, cost, saved, percent, recalls, reruns } = report.total;
  if (commands === 0)
    return "No commands recorded yet. `rtk discover` estimates the saving from your agents' transcripts.";
  const headline = [
    `Saved an estimated ${formatCount(saved)} of ${formatCount(baseline)} tokens (${percent}%) of output in ${formatCount(commands)} compacted commands.`,
    `Counted against the saving: ${formatCount(cost)} tokens for recalls (${recalls}) and reruns (${reruns}).`,
    ...shareLine(report.allToolOutput, ` of the last ${SHARE_DAYS} days`),
    ...report.suspectRules.map(({ rule, compactions, secondLooks }) =>
      styled(
        "yellow",
        `The filter ${rule} led to a recall or rerun in ${secondLooks} of ${compactions} cases; exclude_commands turns it off.`,
      ),
    ),
  ];
  const tables = sectionsOf(report).map(([section, totals]) =>
    formatTable(
      [FIRST_HEADING[section], "Runs", "Without rtk", "Shown", "Cost", "Saved", "%"],
      totals.map((row) => [
        row.label,
        row.commands,
        row.baseline,
        row.shown,
        row.cost,
        row.saved,
        row.percent.toFixed(1),
      ]),
    ),
  );
  return [headline.join("\n"), ...tables, chart(chartDays)].filter(Boolean).join("\n\n");
}

export function shareLine(share: ToolOutputShare | undefined, period = ""): string[] {
  if (!share) return [];
  const { saved, baseline, percent, sessions, ownWords } = share;
  const where = `${formatCount(sessions)} ${sessions === 1 ? "session" : "sessions"}${period}`;
  return [
    `Of all tool output in ${where}: ${formatCount(saved)} of ${formatCount(baseline)} tokens (${percent}%), net of ${formatCount(ownWords)} for rtk's own words.`,
  ];
}

function chart(days: readonly Total[]): string {
  if (days.length === 0) return "";
  const largest = Math.max(1, ...days.map(({ saved }) => saved));
  const bars = days.map(({ label, saved }) => {
    const bar = "█".repeat(Math.ceil((Math.max(0, saved) / largest) * CHART_WIDTH));
    return `${label}  ${styled("green", bar)} ${formatCount(saved)}`;
  });
  return [styled("bold", "Estimated tokens saved per day"), ...bars].join("\n");
}
