import type { Capabilities } from "../../../protocols/capabilities.ts";
import type { Config } from "../../config/config.ts";
import type { RecordedCall } from "../../transcripts/read.ts";
import { type Session, shareOf, type ToolOutputShare } from "../tool-output.ts";
import { classify, type Reason } from "./classify.ts";
import { tokensShown, tokensWithRtk } from "./replay.ts";

/** Estimated tokens: what the agent showed, and how many fewer it would have shown with rtk. */
export interface Sum {
  commands: number;
  baseline: number;
  saved: number;
}

const nothing = (): Sum => ({ commands: 0, baseline: 0, saved: 0 });

/** Adds up recorded calls. It keeps names and figures, and nothing else of a call. */
export class Survey {
  /** All calls but those that rtk had compacted already. */
  readonly total = nothing();
  readonly agents = new Map<string, Sum & { name: string }>();
  readonly covered = new Map<string, Sum & { name: string }>();
  readonly uncovered = new Map<string, Sum & { name: string; reason: Reason }>();
  readonly sessions = new Map<string, Session>();
  alreadyCompacted = 0;

  /** Only for the agents whose transcripts tell the output of every tool. */
  get allToolOutput(): ToolOutputShare | undefined {
    const sessions = [...this.sessions.values()];
    const known = [...this.agents.values()].filter(({ name }) => sessions.some(({ agent }) => agent === name));
    return shareOf(
      sessions,
      known.reduce((sum, { saved }) => sum + saved, 0),
      0,
    );
  }

  async add(call: RecordedCall, capabilities: Capabilities, config: Config): Promise<void> {
    const { route, sessionRoute = route, shownLength = (length) => length } = capabilities;
    const taken = config.route === "auto" ? sessionRoute : route;
    const worthReplacing = taken === "after" ? capabilities.worthReplacing : undefined;
    const treatment = classify(call.command, call.output, taken, config);
    if (treatment.kind === "compacted") {
      this.alreadyCompacted++;
      return;
    }
    const { name } = treatment;
    const baseline = tokensShown(call, shownLength);
    const isCovered = treatment.kind === "covered";
    const saved = isCovered
      ? baseline - (await tokensWithRtk(call, treatment.matches, shownLength, worthReplacing))
      : 0;
    const row = isCovered ? rowIn(this.covered, { name }) : rowIn(this.uncovered, { name, reason: treatment.reason });
    for (const sum of [this.total, rowIn(this.agents, { name: call.agent }), row]) {
      sum.commands++;
      sum.baseline += baseline;
      sum.saved += saved;
    }
  }
}

function rowIn<Label extends object>(rows: Map<string, Sum & Label>, label: Label): Sum {
  const key = JSON.stringify(label);
  const row = rows.get(key) ?? { ...label, ...nothing() };
  rows.set(key, row);
  return row;
}
