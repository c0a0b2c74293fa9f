import { asCode, cutToTokens, tokenCeiling } from "./text.ts";

const MAX_TOKENS = 300;
const TOKENS_PER_COMMAND = 45;
const TOKENS_PER_FOLDER = 15;

export interface Fact {
  kind: keyof typeof HEADINGS;
  id: string;
  time: number;
  command: string;
  /** From the project's root. */
  folder: string;
  /** In rtk's own words. */
  detail: string;
}

const HEADINGS = {
  failure: "Failed when last run:",
  job: "Running in the background:",
  snapshot: "Backed up before:",
};
const KINDS = Object.keys(HEADINGS) as Fact["kind"][];

/** The facts, given newest first, in at most `MAX_TOKENS`. The kinds take turns, so that none crowds out another. */
export function briefing(facts: readonly Fact[]): string | undefined {
  const byKind = KINDS.map((kind) => facts.filter((fact) => fact.kind === kind));
  const inTurn = byKind.flatMap((list) => list.map((fact, turn) => ({ fact, turn }))).sort((a, b) => a.turn - b.turn);
  const chosen: Fact[] = [];
  for (const { fact } of inTurn) {
    if (tokenCeiling(render([...chosen, fact], facts.length)) > MAX_TOKENS) break;
    chosen.push(fact);
  }
  return chosen.length > 0 ? render(chosen, facts.length) : undefined;
}

/** All of the facts, whole. */
export const fullBriefing = (facts: readonly Fact[]): string => render(facts, facts.length, (text) => text);

function render(facts: readonly Fact[], total: number, cut: typeof cutToTokens = cutToTokens): string {
  const lineOf = ({ command, folder, detail }: Fact): string => {
    const place = folder ? ` in ${asCode(cut(folder, TOKENS_PER_FOLDER))}` : "";
    return `- ${asCode(cut(command, TOKENS_PER_COMMAND))}${place}: ${detail}`;
  };
  const sections = KINDS.flatMap((kind) => {
    const lines = facts.filter((fact) => fact.kind === kind).map(lineOf);
    return lines.length > 0 ? [HEADINGS[kind], ...lines] : [];
  });
  const rest = total > facts.length ? [`${total - facts.length} more: rtk learn --show`] : [];
  return ["rtk checkpoint for this project", ...sections, ...rest].join("\n");
}
