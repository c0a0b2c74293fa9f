import type { FormatStep } from "../core/format.ts";
import { at, between, dropping, formatOf, omitting, omittingBefore } from "../parts/steps.ts";

const PROGRESS =
  /^(?:(?:Reading package lists|Building dependency tree|Reading state information)\.\.\.(?: Done)?$|\(Reading database \.\.\. )/;
const FETCH = /^(?:Get|Hit):\d+ \w+:\/\/\S+ \S/;
const STEP =
  /^(?:Selecting previously unselected package \S+|Preparing to unpack \S+ \.\.\.|(?:Unpacking|Setting up|Processing triggers for) \S+ \([^)]+\)(?: over \([^)]+\))? \.\.\.)$/;
const SET_UP = /^Setting up ([^\s:]+)/;
/** The additional packages come again in the list of new ones, which stays. */
const SIDE_LIST = /^(?:The following additional packages will be installed|Suggested packages):$/;
const NAMES = /^ {2}[a-z0-9|][a-z0-9+.:| -]*$/;

/** apt and dpkg. A step stays if it printed something, and so does the version of each package asked for. */
export const apt = formatOf("apt", [PROGRESS, FETCH, STEP], (call) => [
  dropping(PROGRESS),
  omitting(FETCH),
  between([SIDE_LIST], /^(?! {2}[a-z0-9|])/, omitting(SIDE_LIST), omitting(NAMES)),
  keepingRequested(call?.args ?? []),
  omittingBefore(STEP, (next) => STEP.test(next) || PROGRESS.test(next)),
]);

function keepingRequested(args: readonly string[]): FormatStep {
  return at(SET_UP, (page) => {
    if (args.includes(SET_UP.exec(page.line)?.[1] ?? "")) page.keep();
  });
}
