import { foldingRepeatedFailures } from "../parts/repeated-blocks.ts";
import { foldingSameCause } from "../parts/same-cause.ts";
import { formatOf, omitting, omittingBefore } from "../parts/steps.ts";
import { NODE_FRAMES } from "./node-stack.ts";

const PASS = /^ {0,80}✔ .+ \(\d+\.\d+ms\)$/;
const FAILURE = /^ {0,80}✖ .+ \([\d.]+ms\)$/;
/** A suite's closing line names it again, with its result. */
const SUITE = /^ {0,80}▶ .*(?<!ms\))$/;
const MARKED = /^ {0,80}[✔✖▶ℹ﹣⚠] /;

const isBody = (line: string): boolean => line.startsWith("  ") && !MARKED.test(line);

/** node:test's spec report, its default in newer versions. */
export const nodeSpec = formatOf("node.spec", [/^ {0,80}(?:[✔✖] .+ \(\d+\.\d+ms\)|✖ failing tests:)$/], () => [
  omitting(PASS),
  omittingBefore(SUITE, /^ {2,80}[✔✖▶﹣] /),
  foldingSameCause({ title: FAILURE, isBody, ...NODE_FRAMES }),
  foldingRepeatedFailures(FAILURE, isBody),
  omitting(/^ {4,80}generatedMessage: (?:true|false),$/),
]);
