import { formatOf, omitting, omittingBefore } from "../parts/steps.ts";

const START = /^ {4,12}Start +\d+: \S/;
const RESULT = /^ {0,6}\d+\/\d+ Test +#\d+: /;
const PASSED = /^ {0,6}\d+\/\d+ Test +#\d+: .{1,400}\. {3}Passed +[\d.]+ sec$/;

/** CMake's test driver. The start of a test that never ends stays. */
export const ctest = formatOf("ctest", [START, RESULT], () => [omittingBefore(START, RESULT), omitting(PASSED)]);
