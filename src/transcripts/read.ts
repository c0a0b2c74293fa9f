import { hash } from "node:crypto";
import type { ShellCall } from "../../protocols/transcript.ts";
import { existsSync, readFileSync } from "../system/fs.ts";
import type { Transcript } from "./find.ts";
import { readLines } from "./lines.ts";

export interface RecordedCall extends ShellCall {
  agent: string;
  /** Where the transcript names none, these are the file's time and path. */
  time: number;
  session: string;
}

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

/** Each shell call in the files, in their order. One that was copied, as into a resumed session, comes once. */
export async function* readShellCalls(
  transcripts: readonly Transcript[],
  counts: ReadCounts = newCounts(),
): AsyncGenerator<RecordedCall> {
  const seen = new Set<string>();
  for (const transcript of transcripts) {
    const { agent, path, modified } = transcript;
    for await (const call of callsIn(transcript, counts)) {
      const key = hash("sha1", `${agent}\0${call.id}\0${call.command}`, "base64");
      if (seen.has(key)) continue;
      seen.add(key);
      yield { ...call, agent, time: call.time ?? modified, session: call.session ?? path };
    }
    counts.files++;
  }
}

async function* callsIn({ path, format }: Transcript, counts: ReadCounts): AsyncGenerator<ShellCall> {
  try {
    const projectFile = format.projectFile?.(path);
    const read = format.reader(
      projectFile && existsSync(projectFile) ? readFileSync(projectFile, "utf8").trim() : undefined,
    );
    for await (const line of readLines(path)) {
      counts.bytes += (line?.length ?? 0) + 1;
      const calls = line === undefined ? undefined : parseLine(line, read);
      if (calls) yield* calls;
      else counts.brokenLines++;
    }
  } catch {
    counts.unreadableFiles++;
  }
}

function parseLine(line: string, read: (json: unknown) => ShellCall[]): ShellCall[] | undefined {
  try {
    return line.trim() === "" ? [] : read(JSON.parse(line));
  } catch {
    return undefined;
  }
}
