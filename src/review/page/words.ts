import type { StepRow } from "../api.ts";

const AGENT_NAMES: Record<string, string> = {
  claude: "Claude Code",
  gemini: "Gemini CLI",
  codex: "Codex",
  cursor: "Cursor",
  copilot: "Copilot",
};

export const agentName = (agent = "An agent"): string => AGENT_NAMES[agent] ?? agent;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const stepTitle = ({ kind, command }: StepRow): string =>
  kind === "user" ? "Your own edits" : command.replace(/^rtk review: (.*)/s, (_, did) => capitalised(did));

/** Some agents do not tell their prompts. */
export const promptTitle = (first: StepRow): string => first.promptWords || stepTitle(first);

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/** The time of day, after the date unless that is today's. */
export const shortTime = (time: number): string =>
  DAY.format(time) === DAY.format() ? CLOCK.format(time) : `${DAY.format(time)}, ${CLOCK.format(time)}`;

export const byteSize = (bytes: number): string =>
  bytes < 1000 ? counted(bytes, "byte") : `${Math.round(bytes / 1000).toLocaleString("en")} KB`;
