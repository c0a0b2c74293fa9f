import type { FormatStep } from "../core/format.ts";
import type { Page } from "../core/page.ts";
import { at } from "./steps.ts";

interface FrameSyntax {
  /** A frame's first line. */
  frame: RegExp;
  /** Its second line, where frames have two. */
  place?: RegExp;
  /** Whether a frame's first line points into a library or the runtime rather than the project. */
  isLibrary(line: string, page: Page): boolean;
  /** The first frame is the place that threw, and stays wherever it points. */
  firstThrew?: boolean;
}

/** Takes a whole stack: the project's own frames stay, library frames are left out. */
export function foldingLibraryFrames({ frame, place, isLibrary, firstThrew = false }: FrameSyntax): FormatStep {
  const size = place ? 2 : 1;
  const hasPlace = (page: Page): boolean => !place || place.test(page.peek(1) ?? "");
  return at(frame, (page) => {
    for (let first = true; hasPlace(page) && (first || frame.test(page.line)); first = false) {
      if ((first && firstThrew) || !isLibrary(page.line, page)) page.keep(size);
      else page.omit(size);
    }
  });
}
