import type { FormatStep } from "../core/format.ts";
import { foldingLibraryFrames } from "../parts/frames.ts";
import { formatOf } from "../parts/steps.ts";

/** `#` is there when node:test relays a crash as TAP comments. */
const FRAME = /^#? {2,40}at (?:.{1,1000}(?::\d+:\d+\)?|\((?:<anonymous>|native|index \d+)\))|<anonymous>)(?: \{)?$/;
const LIBRARY = /[ (]node:|[ (/\\]node_modules[/\\]|\((?:<anonymous>|native|index \d+)\)$/;

export const NODE_FRAMES = { frame: FRAME, library: LIBRARY };

/** V8 stack traces, whoever prints them. */
export const nodeStack = formatOf("node.stack", [/^#? {2,40}at .{1,1000}:\d+:\d+\)?(?: \{)?$/], () => [
  foldingNodeFrames(FRAME),
]);

/** Takes a stack whose frames match `frame`. One that ends in ` {` stays, since it opens the error's properties. */
export function foldingNodeFrames(frame: RegExp): FormatStep {
  return foldingLibraryFrames({
    frame,
    isLibrary: (line) => LIBRARY.test(line) && !line.endsWith(" {"),
    firstThrew: true,
  });
}
