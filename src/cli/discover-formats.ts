import type { Reason } from "../reports/discover/classify.ts";
import type { Sum, Survey } from "../reports/discover/survey.ts";
import { percentOf } from "../reports/tool-output.ts";
import type { ReadCounts } from "../transcripts/read.ts";
import { shareLine } from "./gain-formats.ts";
import { formatCount, formatTable } from "./terminal.ts";

const REASONS: Record<Reason, string> = {
  exact: "file read or data: exact on purpose",
  "no-filter": "no filter",
  "left-alone": "left alone in this form",
};

const withPercent = <Row extends Sum>(row: Row): Row & { percent: number } => ({
  ...row,
  percent: percentOf(row.saved, row.baseline),
});

const largest = <Row extends Sum>(rows: Map<string, Row>, by: keyof Sum, limit?: number): Row[] =>
  [...rows.values()].sort((a, b) => b[by] - a[by] || b.commands - a.commands).slice(0, limit);

export function asJson(survey: Survey, { files, brokenLines, unreadableFiles }: ReadCounts, limit?: number): string {
  const report = {
    version: 1,
    unit: "estimated tokens",
    transcripts: files,
    brokenLines,
    unreadableFiles,
    alreadyCompacted: survey.alreadyCompacted,
    total: withPercent(survey.total),
    allToolOutput: survey.allToolOutput,
    agents: largest(survey.agents, "saved").map(withPercent),
    covered: largest(survey.covered, "saved", limit).map(withPercent),
    uncovered: largest(survey.uncovered, "baseline", limit).map(({ saved: _, ...row }) => row),
  };
  return JSON.stringify(report, null, 2);
}

export function asText(survey: Survey, counts: ReadCounts, limit: number): string {
  const { total, alreadyCompacted } = survey;
  const asides = [
    ["Transcripts read", counts.files],
    ["Commands left out because rtk had compacted them", alreadyCompacted],
    ["Broken lines skipped", counts.brokenLines],
    ["Files that could not be read", counts.unreadableFiles],
  ] as const;
  const headline = [
    total.commands === 0
      ? "Found no shell commands to replay."
      : `rtk would have saved an estimated ${formatCount(total.saved)} of ${formatCount(total.baseline)} tokens (${percentOf(total.saved, total.baseline)}%) of shell output in ${formatCount(total.commands)} commands, before any recalls.`,
    ...shareLine(survey.allToolOutput),
    ...asides.flatMap(([label, count]) => (count > 0 ? `${label}: ${formatCount(count)}` : [])),
  ];
  const savings = (heading: string, rows: (Sum & { name: string })[]): string =>
    table(
      [heading, "Runs", "Tokens", "Saved", "%"],
      rows.map((row) => [
        row.name,
        row.commands,
        row.baseline,
        row.saved,
        percentOf(row.saved, row.baseline).toFixed(1),
      ]),
    );
  const uncovered = largest(survey.uncovered, "baseline", limit);
  return [
    headline.join("\n"),
    savings("Agent", largest(survey.agents, "saved")),
    savings("Covered", largest(survey.covered, "saved", limit)),
    table(
      ["Not covered", "Runs", "Tokens", "Why"],
      uncovered.map((row) => [row.name, row.commands, row.baseline, REASONS[row.reason]]),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

const table: typeof formatTable = (headings, rows) => (rows.length > 0 ? formatTable(headings, rows) : "");
