import { DAY_MS } from "../../store/retention.ts";
import { findTranscripts } from "../../transcripts/find.ts";
import { newCounts, readEntries } from "../../transcripts/read.ts";
import { addToSession, type Session, shareOf, type ToolOutputShare } from "../tool-output.ts";
import type { Saving } from "./savings.ts";
import { totalOf } from "./totals.ts";

/** Claude deletes older transcripts, and reading them all would make the report slow. */
export const SHARE_DAYS = 30;

/** The saving in the sessions that have a transcript, against all of their tools' output. */
export async function shareOfToolOutput(
  savings: readonly Saving[],
  isWanted: (folder: string) => boolean,
): Promise<ToolOutputShare | undefined> {
  const earliest = Date.now() - SHARE_DAYS * DAY_MS;
  const byAgent = Map.groupBy(savings, ({ agent }) => agent);
  // A session that saved nothing counts too, unless it ended before rtk first ran in that agent.
  const since = (agent: string): number => Math.max(earliest, byAgent.get(agent)?.[0]?.time ?? Infinity);
  const transcripts = (await findTranscripts(earliest)).filter(
    ({ agent, format, modified }) => format.contextReader && modified >= since(agent),
  );
  const found = new Map<string, Session>();
  const texts = readEntries(
    transcripts,
    newCounts(),
    (format, project) => format.contextReader?.(project) ?? (() => []),
  );
  for await (const text of texts) if (isWanted(text.cwd ?? "")) addToSession(found, text);

  const sessions = [...found.values()].filter(({ agent, end }) => end >= since(agent));
  const inSessions = savings.filter(({ agent, time }) =>
    sessions.some((session) => session.start <= time && time <= session.end && session.agent === agent),
  );
  const { saved } = totalOf("", inSessions);
  return shareOf(sessions, saved, saved);
}
