import { createInterface } from "node:readline";
import { AGENTS } from "../../../protocols/agents.ts";
import { DAY_MS } from "../../store/retention.ts";
import { isInProject } from "../../system/project.ts";
import { findTranscripts } from "../../transcripts/find.ts";
import { newCounts, type RecordedCall, readShellCalls } from "../../transcripts/read.ts";
import { count } from "../../undo/words.ts";
import { featuresOn } from "../switches.ts";
import { type Correction, findCorrections } from "./corrections.ts";
import { distill, distillCommand } from "./distill.ts";
import { notesOf, saveNote } from "./notes.ts";
import { decide } from "./review.ts";
import { plainLine } from "./text.ts";

const MAX_PROPOSALS = 10;
const SHOWN_LENGTH = 150;

export interface ProposeOptions {
  days: number;
  distill?: boolean;
  agent?: string;
  dryRun?: boolean;
}

/** `rtk learn`: proposes a note for each correction in the project's transcripts. */
export async function propose(project: string, options: ProposeOptions): Promise<void> {
  const counts = newCounts();
  const calls = readShellCalls(await findTranscripts(Date.now() - options.days * DAY_MS), counts);
  const settled = notesOf(project).flatMap(({ id, state }) => (state === "proposed" ? [] : id));
  const all = (await findCorrections(callsIn(project, calls))).filter(({ id }) => !settled.includes(id));
  const read = `${count(counts.files, "transcript")} of the last ${count(options.days, "day")}`;
  const skipped = counts.brokenLines + counts.unreadableFiles;
  console.log(`Found ${count(all.length, "new correction")} for ${plainLine(project)} in ${read}.`);
  if (skipped > 0) console.log(`Skipped ${count(skipped, "line or file", "lines or files")} that rtk could not read.`);
  let corrections = all.slice(0, MAX_PROPOSALS);
  if (corrections.length === 0) return;
  if (all.length > MAX_PROPOSALS) console.log(`These are the ${MAX_PROPOSALS} commonest.`);

  if (options.distill) corrections = await redraft(corrections, options);
  for (const correction of corrections) console.log(`\n${describe(correction)}`);
  if (options.dryRun) return console.log("\nDry run: nothing was run or stored.");
  for (const { id, note } of corrections) saveNote(project, { id, text: note, state: "proposed" });
  if (hasUser()) await review(project, corrections);
  else console.log("\nNone loads until it is accepted: rtk learn --accept ID. To drop one: rtk learn --forget ID");
}

async function* callsIn(project: string, calls: AsyncIterable<RecordedCall>): AsyncGenerator<RecordedCall> {
  const belongs = new Map<string, boolean>();
  for await (const call of calls) {
    if (!call.cwd) continue;
    if (!belongs.has(call.cwd)) belongs.set(call.cwd, isInProject(call.cwd, project));
    if (belongs.get(call.cwd)) yield call;
  }
}

async function redraft(corrections: Correction[], { agent, dryRun }: ProposeOptions): Promise<Correction[]> {
  const withMemory = [...AGENTS.keys()].filter((name) => featuresOn(process.cwd(), name).includes("memory"));
  const run = await distillCommand(agent ? [agent] : withMemory, corrections);
  if (dryRun) {
    console.log(
      `\nWould run, in a folder of its own:\n${[run.program, ...run.args].join(" ").split("\n").map(plainLine).join("\n")}`,
    );
    return corrections;
  }
  const ids = corrections.map(({ id }) => id);
  const drafts = await distill(run, ids);
  console.log(`${run.program} drafted ${drafts.size} of ${count(ids.length, "note")}.`);
  return corrections.map((correction) => ({ ...correction, note: drafts.get(correction.id) ?? correction.note }));
}

function describe({ id, note, count: times, failed, error, worked }: Correction): string {
  const rows = Object.entries({ failed, error, worked, seen: count(times, "time") });
  const lines = rows.map(([name, text]) => `        ${name.padEnd(8)}${plainLine(text).slice(0, SHOWN_LENGTH)}`);
  return [`${id}  ${note}`, ...lines].join("\n");
}

/** An agent's shell may be a terminal too, with nobody at it. */
const hasUser = (): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY) &&
  ![...AGENTS.values()].some(({ shellVariable }) => shellVariable && process.env[shellVariable]);

async function review(project: string, corrections: readonly Correction[]): Promise<void> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const answers = terminal[Symbol.asyncIterator]();
  try {
    for (const { id, note } of corrections) {
      process.stdout.write(`\n${note}\nLoad this in every session here? [y]es, [n]ever, or Enter for not now: `);
      const { done, value } = await answers.next();
      if (done) return;
      if (/^\s*[yn]/i.test(value)) decide(project, [id], /^\s*y/i.test(value) ? "accepted" : "forgotten");
    }
  } finally {
    terminal.close();
  }
}
