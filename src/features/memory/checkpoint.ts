import { readRecord, writeRecord } from "../../store/records.ts";
import { DAY_MS } from "../../store/retention.ts";
import { sessionFileName } from "../../store/sessions.ts";
import { projectRoot } from "../../system/project.ts";
import type { Fact } from "./briefing.ts";
import { factsOf } from "./facts.ts";

/** Version 1: one JSON file for each conversation. */
const AREA = "memory-checkpoints-v1";
const LIMITS = { maxAgeMs: 30 * DAY_MS, maxFiles: 200 };

export interface Conversation {
  agent: string;
  sessionId: string | undefined;
  cwd: string;
}

/** It names facts and does not copy them, so that a command that has passed since is never put back as failing. */
interface Checkpoint {
  project: string;
  ids: string[];
  /** The conversation was compacted, and has not had its facts back. */
  owed: boolean;
}

export function saveCheckpoint(conversation: Conversation, owed: boolean): void {
  const project = projectFor(conversation);
  const checkpoint: Checkpoint = { project, ids: factsFor(conversation).map(({ id }) => id), owed };
  writeRecord(AREA, nameOf(conversation), checkpoint, LIMITS);
}

/** What is still true of the conversation's checkpoint, however old that is, and whatever else is recent. */
export function factsFor(conversation: Conversation): Fact[] {
  const ids = checkpointOf(conversation)?.ids ?? [];
  return factsOf(projectFor(conversation)).filter(({ id, time }) => ids.includes(id) || Date.now() - time < DAY_MS);
}

export const isOwed = (conversation: Conversation): boolean => checkpointOf(conversation)?.owed ?? false;

/** Outside a repository, only the checkpoint can tell that the agent's shell has gone into a subfolder. */
export function projectFor(conversation: Conversation): string {
  const known = checkpointOf(conversation)?.project;
  return projectRoot(conversation.cwd, known ? [known] : []);
}

const checkpointOf = (conversation: Conversation): Checkpoint | undefined => readRecord(AREA, nameOf(conversation));

const nameOf = ({ agent, sessionId }: Conversation): string => sessionFileName(agent, sessionId ?? "");
