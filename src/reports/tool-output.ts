import { INSTRUCTIONS } from "../../init/core/text-files.ts";
import type { ContextText } from "../../protocols/transcript.ts";
import { estimateTokens, SAMPLE_BYTES } from "../compact/core/estimate.ts";
import type { Recorded } from "../transcripts/read.ts";

/** One transcript, in estimated tokens. A subagent has its own, and its own copy of the instructions. */
export interface Session {
  agent: string;
  start: number;
  end: number;
  toolOutput: number;
  /** rtk's instructions, notices and denials. */
  ownWords: number;
}

/** A saving against the output of all tools, in estimated tokens. */
export interface ToolOutputShare {
  sessions: number;
  /** What the tools would have shown without rtk. */
  baseline: number;
  ownWords: number;
  /** Less `ownWords`. */
  saved: number;
  percent: number;
}

/** The second is what Gemini tells its model of a rewrite. */
const OWN_WORDS = /\brtk\b|modified by a hook/;

export const tokensIn = (text: string): number =>
  estimateTokens(Buffer.from(text.slice(0, SAMPLE_BYTES)), Buffer.byteLength(text));

export const percentOf = (saved: number, baseline: number): number =>
  baseline > 0 ? Math.round((1000 * saved) / baseline) / 10 : 0;

export function addToSession(sessions: Map<string, Session>, text: Recorded<ContextText>): void {
  const { agent, time } = text;
  const session = sessions.get(text.session) ?? {
    agent,
    start: time,
    end: time,
    toolOutput: 0,
    ownWords: tokensIn(INSTRUCTIONS),
  };
  sessions.set(text.session, session);
  session.start = Math.min(session.start, time);
  session.end = Math.max(session.end, time);
  session.toolOutput += tokensIn(text.result);
  for (const words of text.fromHooks) if (OWN_WORDS.test(words)) session.ownWords += tokensIn(words);
}

/** `missing` is the part of the saving that the transcripts no longer hold. Undefined if they hold no tool output. */
export function shareOf(sessions: readonly Session[], saving: number, missing: number): ToolOutputShare | undefined {
  const sum = (key: "toolOutput" | "ownWords"): number => sessions.reduce((total, session) => total + session[key], 0);
  if (sum("toolOutput") === 0) return undefined;
  const [baseline, ownWords] = [sum("toolOutput") + missing, sum("ownWords")];
  const saved = saving - ownWords;
  return { sessions: sessions.length, baseline, ownWords, saved, percent: percentOf(saved, baseline) };
}
