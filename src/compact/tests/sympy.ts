import { at, between, dropping, formatOf, omitting, restating } from "../parts/steps.ts";

const START = /^=+ test process starts =+$/;
const SET_UP = /^(?:executable|architecture|cache|ground types|numpy|random seed|hash randomization): /;
const FILE = /^\S{1,300}\.py\[\d+\] [.sfw]* *(?:\[OK\])?$/;
const MORE_MARKS = /^[.sfw]* *(?:\[OK\])?$/;

/** A file's marks wrap over several lines, and its result comes last. */
const passedFile = at(FILE, (page) => {
  const size = 1 + page.count((line) => line !== "" && MORE_MARKS.test(line), 1);
  if (page.peek(size - 1)?.endsWith("[OK]")) page.omit(size);
  else page.keep(size);
});

/** SymPy's own runner, `bin/test`. */
export const sympyTests = formatOf("sympy-tests", [/^=+ test process starts =+$/], () => [
  between([START], /\.py\[\d+\]/, dropping(START), omitting(SET_UP), dropping(/^$/)),
  passedFile,
  dropping(/^_{80}$/),
  restating(/^_+ (\S+\.py(?::\w+)?) _+$/, "__ $1"),
  restating(/^=+ (tests finished: [^=]*[^= ]) =+$/, "$1"),
]);
