import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { agentNamed } from "../../protocols/agents.ts";
import type { ContextText, ShellCall, TranscriptFormat } from "../../protocols/transcript.ts";
import type { Config } from "../config/config.ts";
import { loadConfig, withoutFault } from "../config/load.ts";
import { Survey } from "../reports/discover/survey.ts";
import { addToSession } from "../reports/tool-output.ts";
import { DAY_MS } from "../store/retention.ts";
import { isWithin } from "../system/folders.ts";
import { projectRoot } from "../system/project.ts";
import { findTranscripts, type Transcript } from "../transcripts/find.ts";
import { newCounts, type ReadCounts, readEntries } from "../transcripts/read.ts";
import { asJson, asText } from "./discover-formats.ts";

interface DiscoverOptions {
  project?: string | true;
  since?: number;
  limit?: number;
  format: "text" | "json";
}

const USUAL_ROWS = 15;

export function addDiscover(program: Command): void {
  program
    .command("discover")
    .description("estimate from your agents' transcripts what rtk would have saved, and list what it does not cover")
    .addOption(new Option("-a, --all", "every project (the default)").conflicts("project"))
    .option("-p, --project [path]", "only this repository or folder, or the folders whose path contains the text")
    .option("-s, --since <days>", "only the last so many days", parseCount)
    .option("-l, --limit <rows>", `rows per table (${USUAL_ROWS} in text, all in JSON)`, parseCount)
    .addOption(new Option("-f, --format <format>", "how to print it").choices(["text", "json"]).default("text"))
    .addHelpText("after", "\nExamples:\n  rtk discover\n  rtk discover --project --since 7 --format json")
    .action(discover);
}

function parseCount(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number, 1 or more.");
  return Number(text);
}

async function discover({ project, since, limit, format }: DiscoverOptions): Promise<void> {
  const start = since === undefined ? 0 : Date.now() - since * DAY_MS;
  const transcripts = await findTranscripts(start);
  const [survey, counts, configs] = [new Survey(), newCounts(), new Map<string, Config>()];
  const isWanted = projectFilter(project);
  const endProgress = showProgress(transcripts, counts);
  try {
    for await (const entry of readEntries(transcripts, counts, callsAndContext)) {
      if (entry.time < start || !isWanted(entry.cwd ?? "")) continue;
      if (!("command" in entry)) {
        addToSession(survey.sessions, entry);
        continue;
      }
      const cwd = entry.cwd ?? "/";
      const config = configs.get(cwd) ?? withoutFault(await loadConfig(cwd));
      configs.set(cwd, config);
      await survey.add(entry, (await agentNamed(entry.agent).protocol()).capabilities, config);
    }
  } finally {
    endProgress();
  }
  console.log(format === "json" ? asJson(survey, counts, limit) : asText(survey, counts, limit ?? USUAL_ROWS));
}

function callsAndContext(
  format: TranscriptFormat,
  project: string | undefined,
): (line: unknown) => (ShellCall | ContextText)[] {
  const [calls, context] = [format.reader(project), format.contextReader?.(project)];
  return (line) => [...calls(line), ...(context?.(line) ?? [])];
}

function projectFilter(project: DiscoverOptions["project"]): (cwd: string) => boolean {
  if (project === undefined) return () => true;
  if (project !== true && !/^(\/|\.\.?(\/|$))/.test(project)) return (cwd) => `${cwd}/`.includes(project);
  const root = project === true ? projectRoot(process.cwd()) : resolve(project);
  return (cwd) => isWithin(cwd, root);
}

/** One line that redraws on a terminal; elsewhere a new line now and then. Gives the function that ends it. */
function showProgress(transcripts: readonly Transcript[], counts: ReadCounts): () => void {
  const size = transcripts.reduce((sum, transcript) => sum + transcript.size, 1);
  const [clear, end, everyMs] = process.stderr.isTTY ? ["\r\x1b[K", "", 100] : ["", "\n", 5000];
  const draw = (): void => {
    const percent = Math.min(99, Math.floor((100 * counts.bytes) / size));
    process.stderr.write(`${clear}Reading transcripts: ${counts.files} of ${transcripts.length} (${percent}%)${end}`);
  };
  if (transcripts.length > 0) draw();
  const timer = setInterval(draw, everyMs);
  return () => {
    clearInterval(timer);
    process.stderr.write(clear);
  };
}
