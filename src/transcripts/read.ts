import { hash } from "node:crypto";
import type { ContextText, ShellCall, TranscriptFormat } from "../../protocols/transcript.ts";
import { existsSync, readFileSync } from "../system/fs.ts";
import type { Transcript } from "./find.ts";
import { readLines } from "./lines.ts";

type Entry = ShellCall | ContextText;
type StartReader<T> = (format: TranscriptFormat, project: string | undefined) => (line: unknown) => T[];

/** Where the transcript names no time or session, these are the file's time and path. */
export type Recorded<T> = T & { agent: string; time: number; session: string };
export type RecordedCall = Recorded<ShellCall>;

/** Kept up to date while the calls are read. */
export interface ReadCounts {
  files: number;
  /** About: a character counts as a byte. */
  bytes: number;
  /** Not JSON, or too long to hold. */
  brokenLines: number;
  unreadableFiles: number;
}

export const newCounts = (): ReadCounts => ({ files: 0, bytes: 0, brokenLines: 0, unreadableFiles: 0 });

export const readShellCalls = (
  transcripts: readonly Transcript[],
  counts: ReadCounts = newCounts(),
): AsyncGenerator<RecordedCall> => readEntries(transcripts, counts, (format, project) => format.reader(project));

/** What the reader finds in the files, in their order. An entry that was copied, as into a resumed session, comes once. */
export async function* readEntries<T extends Entry>(
  transcripts: readonly Transcript[],
  counts: ReadCounts,
  start: StartReader<T>,
): AsyncGenerator<Recorded<T>> {
  const seen = new Set<string>();
  for (const transcript of transcripts) {
    const { agent, path, modified } = transcript;
    for await (const entry of entriesIn(transcript, counts, start)) {
      const call: Entry & Partial<ShellCall> = entry;
      const key = hash("sha1", JSON.stringify([agent, entry.id, call.command]), "base64");
      if (seen.has(key)) continue;
      seen.add(key);
      yield { ...entry, agent, time: entry.time ?? modified, session: call.session ?? path };
    }
    counts.files++;
  }
}

async function* entriesIn<T>(
  { path, format }: Transcript,
  counts: ReadCounts,
  start: StartReader<T>,
): AsyncGenerator<T> {
  try {
    const projectFile = format.projectFile?.(path);
    const read = start(
      format,
      projectFile && existsSync(projectFile) ? readFileSync(projectFile, "utf8").trim() : undefined,
    );
    for await (const line of readLines(path)) {
      counts.bytes += (line?.length ?? 0) + 1;
      const entries = line === undefined ? undefined : parseLine(line, read);
      if (entries) yield* entries;
      else counts.brokenLines++;
    }
  } catch {
    counts.unreadableFiles++;
  }
}

function parseLine<T>(line: string, read: (json: unknown) => T[]): T[] | undefined {
  try {
    return line.trim() === "" ? [] : read(JSON.parse(line));
  } catch {
    return undefined;
  }
}
