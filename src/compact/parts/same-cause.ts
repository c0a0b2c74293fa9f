import type { FormatStep } from "../core/format.ts";
import { detached } from "../core/lines.ts";
import type { Page } from "../core/page.ts";
import { at } from "./steps.ts";

interface Report {
  /** A failure's first line. */
  title: RegExp;
  /** How many lines the title at the cursor takes; 0 if it heads no failure. */
  titleSize?(page: Page): number;
  /** How another failure refers to this one; by the whole title if undefined. */
  nameIn?(title: string): string;
  isBody(line: string): boolean;
  /** Whether a line is a stack frame, and whether that points into a library. */
  frame: RegExp;
  library: RegExp;
  /** For stacks with two lines to a frame: the line before a `frame`, which names its function. */
  caller?: RegExp;
  /** The start of a line that says where the message came from. Its first group is the place. */
  place?: RegExp;
}

/** A shorter message is as quick to read as a reference to it. */
const SHORTEST_CAUSE = 50;
const MOST_CAUSES = 500;

/** Remembers which failure first gave each message. */
export class Causes {
  private readonly firsts = new Map<string, { name: string; places: string }>();
  private previous: string | undefined;

  /** If an earlier failure had this cause: the words that point to it, and the places that it showed. */
  earlier(cause: string, name: string, places: string[] = []): { reference: string; places: string[] } | undefined {
    const first = this.firsts.get(cause);
    const follows = this.previous === cause;
    this.previous = cause;
    if (cause.length < SHORTEST_CAUSE || first?.name === name) return undefined;
    if (first) {
      const reference = follows ? "[same error]" : `[same error as ${first.name.trim().replace(/:$/, "")}]`;
      return { reference, places: first.places.split("\n") };
    }
    if (this.firsts.size < MOST_CAUSES)
      this.firsts.set(detached(cause), { name: detached(name), places: detached(places.join("\n")) });
    return undefined;
  }

  /** The failure before the next one was not read, so that a bare "same error" would point to the wrong one. */
  interrupt(): void {
    this.previous = undefined;
  }
}

/** Of failures that say the same, the first is shown. The others keep their names and the places that are their own. */
export function foldingSameCause(report: Report): FormatStep {
  const { title, titleSize = () => 1, isBody, nameIn = (heading) => heading } = report;
  const causes = new Causes();
  return at(title, (page) => {
    const head = titleSize(page);
    const body = head === 0 ? [] : page.slice(head, page.count(isBody, head));
    if (body.length === 0 || (!page.last && head + body.length === page.remaining)) return causes.interrupt();
    const heading = page.text(head).replace(/\n\s*/g, " > ");
    const { cause, places } = readBody(body, report);
    const earlier = causes.earlier(cause, nameIn(heading), places);
    if (!earlier) return;
    page.restate(head, `${heading} ${earlier.reference}`);
    const shown = new Set(earlier.places);
    for (const place of places) {
      if (place === "" || shown.has(place)) page.omit();
      else if (place === page.line) page.keep();
      else page.shorten(1, place);
    }
  });
}

/** What a failure says, and for each of its lines the place in the project that it names, if any. */
function readBody(body: string[], { frame, library, caller, place }: Report): { cause: string; places: string[] } {
  const message: string[] = [];
  const places = body.map((line, index) => {
    if (frame.test(line)) return library.test(line) ? "" : line;
    if (caller?.test(line) && frame.test(body[index + 1] ?? "")) return "";
    const [start = "", found] = place?.exec(line) ?? [];
    if (/\S/.test(line.slice(start.length))) message.push(line.slice(start.length));
    return found ? `    at ${found}` : "";
  });
  return { cause: message.join("\n"), places };
}
