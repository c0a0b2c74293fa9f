import type { Feature } from "../feature.ts";
import { featuresOn } from "../switches.ts";
import { briefing } from "./briefing.ts";
import { type Conversation, factsFor, isOwed, projectFor, saveCheckpoint } from "./checkpoint.ts";
import { allFailures, dropFailure } from "./failing.ts";
import { notesText } from "./notes.ts";

export const memory: Feature = {
  async sessionStart({ sessionId, source }, { agent, cwd }) {
    return putBack({ agent, sessionId, cwd }, source === "compact" || source === "resume");
  },

  async turnStart({ sessionId }, { agent, cwd }) {
    const conversation = { agent, sessionId, cwd };
    return isOwed(conversation) ? putBack(conversation, true) : undefined;
  },

  async beforeCompaction({ sessionId, asked }, { agent, cwd }) {
    // Gemini reports an automatic compaction before every request, whether or not one follows.
    saveCheckpoint({ agent, sessionId, cwd }, asked);
  },

  /** It has no process, but its record of commands holds their arguments. */
  async stop() {
    for (const failure of allFailures()) if (!featuresOn(failure.cwd).includes("memory")) dropFailure(failure);
    return [];
  },
};

function putBack(conversation: Conversation, withFacts: boolean): string | undefined {
  const parts = [notesText(projectFor(conversation)), withFacts && briefing(factsFor(conversation))];
  saveCheckpoint(conversation, false);
  return parts.filter(Boolean).join("\n\n") || undefined;
}
