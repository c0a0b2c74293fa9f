import type { Step } from "../core/format.ts";
import { detached } from "../core/lines.ts";
import type { Page } from "../core/page.ts";
import { at } from "./steps.ts";

interface Report {
  /** A failure's first line. */
  title: RegExp;
  /** How many lines the title at the cursor takes; 0 if it heads no failure. */
  titleSize?(page: Page): number;
  isBody(line: string): boolean;
  /** Whether a line is a stack frame, and whether that points into a library. */
  frame: RegExp;
  library: RegExp;
}

/** A shorter message is as quick to read as a reference to it. */
const SHORTEST_CAUSE = 50;
const MOST_CAUSES = 500;

/** Of failures that say the same, the first is shown. The others keep their names and the frames that are their own. */
export function foldingSameCause({ title, titleSize = () => 1, isBody, frame, library }: Report): Step {
  const causes = new Map<string, { name: string; frames: string }>();
  let previous: string | undefined;
  return at(title, (page) => {
    const head = titleSize(page);
    const body = head === 0 ? [] : page.slice(head, page.count(isBody, head));
    const isWhole = page.last || head + body.length < page.remaining;
    const cause = body.filter((line) => /\S/.test(line) && !frame.test(line)).join("\n");
    const name = page.text(head).replace(/\n\s*/g, " > ");
    const first = causes.get(cause);
    const follows = previous === cause;
    previous = cause;
    if (cause.length < SHORTEST_CAUSE || !isWhole || first?.name === name) return;
    if (!first) {
      if (causes.size < MOST_CAUSES) causes.set(detached(cause), { name: detached(name), frames: body.join("\n") });
      return;
    }
    page.restate(head, `${name} [same error${follows ? "" : ` as ${first.name.trim().replace(/:$/, "")}`}]`);
    for (const line of body) {
      if (frame.test(line) && !library.test(line) && !first.frames.includes(line)) page.keep();
      else page.omit();
    }
  });
}
