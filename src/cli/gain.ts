import { type Command, Option } from "commander";
import { AGENTS } from "../../protocols/agents.ts";
import { buildReport, HISTORY_LENGTH, SECTIONS } from "../reports/gain/report.ts";
import { type ShownLength, savingsFrom } from "../reports/gain/savings.ts";
import { shareOfToolOutput } from "../reports/gain/share.ts";
import { totalsByPeriod } from "../reports/gain/totals.ts";
import { readEvents } from "../store/statistics.ts";
import { isWithin } from "../system/folders.ts";
import { projectRoot } from "../system/project.ts";
import { asCsv, asJson, asText } from "./gain-formats.ts";

type Flag = "graph" | "history" | "daily" | "weekly" | "monthly" | "all" | "project";
type GainOptions = Partial<Record<Flag, boolean>> & { format: "text" | "json" | "csv" };

const CHART_DAYS = { usual: 7, graph: 30 };

export function addGain(program: Command): void {
  program
    .command("gain")
    .description("show the estimated tokens saved, per command and per day")
    .option("-g, --graph", `chart the last ${CHART_DAYS.graph} days of use, not ${CHART_DAYS.usual}`)
    .option("-H, --history", `list the last ${HISTORY_LENGTH} commands`)
    .option("-d, --daily", "a row per day")
    .option("-w, --weekly", "a row per week")
    .option("-m, --monthly", "a row per month")
    .option("-a, --all", "every table")
    .option("-p, --project", "only commands run in this repository or folder")
    .addOption(new Option("-f, --format <format>", "how to print it").choices(["text", "json", "csv"]).default("text"))
    .addHelpText("after", "\nExamples:\n  rtk gain --project\n  rtk gain --daily --format csv")
    .action(gain);
}

async function gain(options: GainOptions): Promise<void> {
  const everything = savingsFrom(readEvents(), await agentLimits());
  const root = projectRoot(process.cwd());
  const isWanted = (folder: string): boolean => !options.project || isWithin(folder, root);
  const savings = everything.filter(({ folder }) => isWanted(folder));
  const asked = SECTIONS.filter((section) => options.all || (section !== "commands" && options[section]));
  const usual = options.format === "text" ? (["commands"] as const) : (["commands", "daily"] as const);
  const share = options.format === "csv" ? undefined : await shareOfToolOutput(savings, isWanted);
  const report = buildReport(savings, asked.length > 0 ? asked : usual, share);
  if (options.format !== "text") return console.log(options.format === "json" ? asJson(report) : asCsv(report));
  const days = options.graph || options.all ? CHART_DAYS.graph : asked.length === 0 ? CHART_DAYS.usual : 0;
  console.log(asText(report, days > 0 ? totalsByPeriod(savings, "day").slice(-days) : []));
}

async function agentLimits(): Promise<Map<string, ShownLength>> {
  const limits = new Map<string, ShownLength>();
  for (const [name, agent] of AGENTS) {
    const { shownLength } = (await agent.protocol()).capabilities;
    if (shownLength) limits.set(name, shownLength);
  }
  return limits;
}
