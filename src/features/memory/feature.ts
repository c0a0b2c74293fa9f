import type { Feature } from "../feature.ts";
import { featuresOn } from "../switches.ts";
import { briefing } from "./briefing.ts";
import { allFailures, dropFailure } from "./failing.ts";
import { notesText } from "./notes.ts";
import { type AgentSession, awaitsFacts, factsFor, projectFor, saveFacts } from "./session-facts.ts";

export const memory: Feature = {
  async sessionStart({ sessionId, source }, { agent, cwd }) {
    return notesAndFacts({ agent, sessionId, cwd }, source === "compact" || source === "resume");
  },

  async turnStart({ sessionId }, { agent, cwd }) {
    const conversation = { agent, sessionId, cwd };
    return awaitsFacts(conversation) ? notesAndFacts(conversation, true) : undefined;
  },

  async beforeCompaction({ sessionId, asked }, { agent, cwd }) {
    // Gemini reports an automatic compaction before every request, whether or not one follows.
    saveFacts({ agent, sessionId, cwd }, asked);
  },

  /** It has no process, but its record of commands holds their arguments. */
  async stop() {
    for (const failure of allFailures()) if (!featuresOn(failure.cwd).includes("memory")) dropFailure(failure);
    return [];
  },
};

function notesAndFacts(conversation: AgentSession, withFacts: boolean): string | undefined {
  const parts = [notesText(projectFor(conversation)), withFacts && briefing(factsFor(conversation))];
  saveFacts(conversation, false);
  return parts.filter(Boolean).join("\n\n") || undefined;
}
