import { readRecord, writeRecord } from "../../store/records.ts";
import { DAY_MS } from "../../store/retention.ts";
import { sessionFileName } from "../../store/sessions.ts";
import { projectRoot } from "../../system/project.ts";
import type { Fact } from "./briefing.ts";
import { factsOf } from "./facts.ts";

/** Version 1: one JSON file for each conversation. */
const AREA = "memory-checkpoints-v1";
const LIMITS = { maxAgeMs: 30 * DAY_MS, maxFiles: 200 };

export interface AgentSession {
  agent: string;
  sessionId: string | undefined;
  cwd: string;
}

/** It names facts and does not copy them, so that a command that has passed since is never put back as failing. */
interface SavedFacts {
  project: string;
  ids: string[];
  /** The conversation was compacted, and has not had its facts back. */
  owed: boolean;
}

export function saveFacts(conversation: AgentSession, owed: boolean): void {
  const project = projectFor(conversation);
  const checkpoint: SavedFacts = { project, ids: factsFor(conversation).map(({ id }) => id), owed };
  writeRecord(AREA, nameOf(conversation), checkpoint, LIMITS);
}

/** What is still true of the conversation's checkpoint, however old that is, and whatever else is recent. */
export function factsFor(conversation: AgentSession): Fact[] {
  const ids = savedFactsOf(conversation)?.ids ?? [];
  return factsOf(projectFor(conversation)).filter(({ id, time }) => ids.includes(id) || Date.now() - time < DAY_MS);
}

export const awaitsFacts = (conversation: AgentSession): boolean => savedFactsOf(conversation)?.owed ?? false;

/** Outside a repository, only the checkpoint can tell that the agent's shell has gone into a subfolder. */
export function projectFor(conversation: AgentSession): string {
  const known = savedFactsOf(conversation)?.project;
  return projectRoot(conversation.cwd, known ? [known] : []);
}

const savedFactsOf = (conversation: AgentSession): SavedFacts | undefined => readRecord(AREA, nameOf(conversation));

const nameOf = ({ agent, sessionId }: AgentSession): string => sessionFileName(agent, sessionId ?? "");
