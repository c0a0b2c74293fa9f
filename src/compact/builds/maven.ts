import { dropping, formatOf, omitting, omittingBefore } from "../parts/steps.ts";

const GOAL = /^\[INFO\] --- [\w.-]+:[\w.-]+:[\w-]+ \(\S+\) @ \S+ ---$/;
const DOWNLOAD = /^(?:\[INFO\] )?Download(?:ing|ed) from [\w.-]+: \w+:\/\/\S+(?: \([^)]+\))?$/;
const CLASS_RESULT = /^\[(?:INFO|WARNING|ERROR)\] Tests run: \d+, .{1,200} in \S+$/;
const CLASS_PASSED =
  /^\[INFO\] Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: [\d.,]+ s --? in \S+$/;
const DECORATION =
  /^\[(?:INFO|ERROR)\] ?$|^\[INFO\] (?:-{20,}(?:\[ \w+ \]-+)?| T E S T S|Results:|Scanning for projects\.\.\.)$/;
const HINT =
  /^\[ERROR\] (?:-> \[Help \d\]$|\[Help \d\] http:\/\/cwiki\.apache\.org\/|To see the full stack trace of the errors, re-run|Re-run Maven using the -X switch|For more information about the errors and possible solutions|Please refer to dump files \(if any exist\))/;
const ROUTINE =
  /^\[INFO\] (?:skip non existing resourceDirectory |Changes detected - recompiling the module|Nothing to compile - all classes are up to date|Compiling \d+ source files? |Finished at: \d)/;

/** Maven's own log, with Surefire's. The totals and the reactor's summary stay. */
export const maven = formatOf(
  "maven",
  [/^\[INFO\] (?:Scanning for projects\.\.\.|BUILD (?:SUCCESS|FAILURE))$/, GOAL, DOWNLOAD, CLASS_RESULT],
  () => [
    dropping(DECORATION),
    dropping(HINT),
    omitting(GOAL),
    omitting(ROUTINE),
    omitting(DOWNLOAD),
    omittingBefore(/^\[INFO\] Running \S+$/, CLASS_RESULT),
    omitting(CLASS_PASSED),
  ],
);
