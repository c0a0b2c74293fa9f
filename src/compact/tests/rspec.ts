import { foldingLibraryFrames } from "../parts/frames.ts";
import { formatOf } from "../parts/steps.ts";

const FRAME = /^ {2,12}# [^\s:]{1,400}:\d+:in [`']/;
const LIBRARY = /\/gems\/|\/lib\/ruby\//;

/** RSpec's backtraces. Passing examples stay: nothing tells their names from what a spec prints. */
export const rspec = formatOf("rspec", [FRAME], (call) =>
  call?.args.some((arg) => arg === "-b" || arg === "--backtrace")
    ? []
    : [
        foldingLibraryFrames({
          frame: FRAME,
          isLibrary: (line) => LIBRARY.test(line),
          firstThrew: true,
        }),
      ],
);
