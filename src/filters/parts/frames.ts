import type { Page } from "../core/page.ts";
import type { Step } from "./steps.ts";

interface FrameSyntax {
  /** How many lines the stack frame at `offset` from the cursor takes; 0 if no frame starts there. */
  size(page: Page, offset: number): number;
  /** Whether a frame's first line points into a library or the runtime rather than the project. */
  isLibrary(line: string, page: Page): boolean;
  /** Which end of the stack is the place that threw. That frame stays wherever it points. */
  innermost?: "first" | "last";
}

/** The `size` of frames that take one line each. */
export const oneLineMatching =
  (frame: RegExp): FrameSyntax["size"] =>
  (page, offset) =>
    frame.test(page.peek(offset) ?? "") ? 1 : 0;

/** Takes a whole stack: the project's own frames stay, library frames are left out. */
export function foldingLibraryFrames({ size, isLibrary, innermost }: FrameSyntax): Step {
  return (page) => {
    let first = true;
    for (let lines = size(page, 0); lines > 0; first = false) {
      const following = size(page, lines);
      const threw = innermost === "first" ? first : innermost === "last" && following === 0;
      if (threw || !isLibrary(page.line, page)) page.keep(lines);
      else page.omit(lines);
      lines = following;
    }
  };
}
