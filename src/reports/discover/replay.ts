import type { Capabilities } from "../../../protocols/capabilities.ts";
import type { ShellCall } from "../../../protocols/transcript.ts";
import type { Match } from "../../compact/commands/match.ts";
import { compactWhole } from "../../compact/core/compactor.ts";
import type { Archive } from "../../compact/core/ledger.ts";
import { loadPlan } from "../../compact/plan.ts";
import type { ShownLength } from "../gain/savings.ts";
import { tokensIn } from "../tool-output.ts";

/** Keeps nothing, but gives an id, so that the recall line is paid for. */
const NOWHERE: Archive = { append: () => "3fa9c1", close: () => {} };

/** The estimated tokens that the model got from a call. */
export function tokensShown(call: ShellCall, limit: ShownLength): number {
  return tokensInLength(call.output, lengthShown(call, limit));
}

/** The estimated tokens that it would have got through the filters, after the agent's own truncation. */
export async function tokensWithRtk(
  call: ShellCall,
  matches: readonly Match[],
  limit: ShownLength,
  worthReplacing: Capabilities["worthReplacing"] = (before, after) => after < before,
): Promise<number> {
  const raw = Buffer.from(call.output);
  const { bytes } = compactWhole(await loadPlan(matches), NOWHERE, raw, call.exit);
  if (!worthReplacing(raw.length, bytes.length)) return tokensShown(call, limit);
  const text = bytes.toString();
  // What the transcript lacks is taken to shrink as the rest did.
  const length = (text.length * wholeLength(call)) / call.output.length;
  const stillCut = lengthShown(call, limit) < wholeLength(call) && limit(length, call.exit !== 0) < length;
  return stillCut ? tokensShown(call, limit) : tokensInLength(text, length);
}

const wholeLength = (call: ShellCall): number => call.wholeLength ?? call.output.length;

const lengthShown = (call: ShellCall, limit: ShownLength): number =>
  call.shownLength ?? limit(wholeLength(call), call.exit !== 0);

/** The tokens in `length` characters of text like this. */
const tokensInLength = (text: string, length: number): number =>
  text === "" ? 0 : Math.round((tokensIn(text) * length) / text.length);
