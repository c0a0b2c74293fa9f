import { AGENTS } from "../../protocols/agents.ts";
import type { TranscriptFormat } from "../../protocols/transcript.ts";
import { listFiles, statSync } from "../system/fs.ts";

export interface Transcript {
  agent: string;
  path: string;
  size: number;
  modified: number;
  format: TranscriptFormat;
}

/** The session files of every agent whose format rtk knows that were written to after `since`, oldest first. */
export async function findTranscripts(since = 0): Promise<Transcript[]> {
  const found: Transcript[] = [];
  for (const [agent, { protocol }] of AGENTS) {
    const place = (await protocol()).capabilities.transcripts?.(process.env);
    if (!place?.format) continue;
    const format = await place.format();
    for (const path of listFiles(place.folder, place.glob)) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile() && stats.mtimeMs >= since)
        found.push({ agent, path, size: stats.size, modified: stats.mtimeMs, format });
    }
  }
  return found.sort((a, b) => a.modified - b.modified);
}
