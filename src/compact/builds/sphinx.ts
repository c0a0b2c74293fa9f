import type { Action } from "../core/format.ts";
import { at, formatOf } from "../parts/steps.ts";

const STAGE =
  /^(?:loading (?:translations \[\w+\]|pickled environment)|making output directory|looking for now-outdated files|pickling environment|checking consistency|preparing documents|copying (?:assets|static files|extra files)|writing output|generating indices|writing additional pages|dumping (?:search index in \w+ \(code: \w+\)|object inventory))(?:\.\.\.|:) (?:(?:[a-z-]+ ){0,8}done|none found)?$/;
const PROGRESS = /^(?:reading sources|writing output|highlighting module code|copying images)\.\.\. \[ *\d+%\] \S+ *$/;
const PLAN =
  /^(?:building \[\w+\]: (?:targets for \d+ \w+ files that are out of date|all (?:of \d+ po files|source files))$|Writing evaluated template result to )/;
const BUG_REPORT_HINT =
  /^(?:Please also report this if it was a user error|A bug report can be filed in the tracker at )/;

/** How many sources changed stays: it tells a cached build from a fresh one. */
const NOISE = [STAGE, PLAN, PROGRESS, BUG_REPORT_HINT];
const isNoise = (line: string): boolean => NOISE.some((pattern) => pattern.test(line));

const omitStages: Action = (page) => {
  const size = 1 + page.count(isNoise, 1);
  const progress = PROGRESS.test(page.peek(size - 1) ?? "");
  const blank = Number(progress && page.peek(size) === "");
  // The last document named is the one at which a build crashed.
  const crashed = Number(progress && /error|exception|traceback/i.test(page.peek(size + blank)?.slice(0, 40) ?? ""));
  page.omit(size - crashed);
  page.keep(crashed);
  page.drop(blank);
};

export const sphinx = formatOf("sphinx", [/^(?:Running Sphinx v\d|(?:reading sources|writing output)\.\.\. \[)/], () =>
  NOISE.map((pattern) => at(pattern, omitStages)),
);
