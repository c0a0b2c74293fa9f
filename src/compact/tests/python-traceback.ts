import { foldingPythonStack } from "../parts/python-stack.ts";
import { at, formatOf } from "../parts/steps.ts";

/** A syntax error's place names no function, so it is no frame and stays with its caret. */
const FRAME = /^ {2}File "([^"]{1,500})", line (\d+), in (\S{1,200})$/;
export const CHAINED = /^(?:During handling of the above exception, another|The above exception was the direct cause)/;

const chainLink = at(/^$/, (page) => {
  if (CHAINED.test(page.peek(1) ?? "") && page.peek(2) === "") page.restate(3, page.peek(1) ?? "");
});

export const pythonTraceback = formatOf("python-traceback", [/^ {2}File "[^"]{1,500}", line \d+, in /], () => [
  foldingPythonStack({ frame: FRAME, raised: () => true }),
  chainLink,
]);
