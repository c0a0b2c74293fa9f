import { SeenBlocks } from "../parts/repeated-blocks.ts";
import { formatOf, omitting, type Step } from "../parts/steps.ts";

const PASS = /^ {0,80}✔ .+ \(\d+\.\d+ms\)$/;
const FAILURE = /^ {0,80}✖ .+ \([\d.]+ms\)$/;
/** A suite's closing line names it again, with its result. */
const SUITE = /^ {0,80}▶ .*(?<!ms\))$/;
const MARKED = /^ {0,80}[✔✖▶ℹ﹣⚠] /;

/** node:test's spec report, its default from Node 23 on. */
export const nodeSpec = formatOf("node.spec", /^ {0,80}(?:[✔✖] .+ \(\d+\.\d+ms\)|✖ failing tests:)$/, () => [
  omitting(PASS),
  (page) => {
    if (SUITE.test(page.line) && /^ {2,80}[✔✖▶﹣] /.test(page.peek(1) ?? "")) page.omit();
  },
  omittingRepeatedFailures(),
  omitting(/^ {4,80}generatedMessage: (?:true|false),$/),
]);

/** Up to Node 22, each failure is printed in full twice: in its place, and in the list at the end. */
function omittingRepeatedFailures(): Step {
  const seen = new SeenBlocks();
  return (page) => {
    if (!FAILURE.test(page.line)) return;
    let size = 1 + page.count((line) => line === "" || (line.startsWith("  ") && !MARKED.test(line)), 1);
    while (page.peek(size - 1) === "") size--;
    const repeated = seen.repeats(page, size, (text) => text.replace(/^ +/gm, ""));
    page.keep();
    if (repeated && size > 2) page.shorten(size - 1, "  [as above]");
  };
}
