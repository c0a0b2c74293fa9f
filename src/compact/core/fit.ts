import { placesOfEach } from "./equal-values.ts";
import { soundsLikeTrouble } from "./trouble.ts";

/** A line that names a failing test. */
const TITLE = /^\s{0,12}(?:FAIL(?:ED)?\b|ERROR:? \S*test|--- FAIL|[●✖×✘] |not ok |\d+\) |__ \S|---- .{1,300} stdout)/;
const LONGEST_LINE = 400;
const COST_OF_A_GAP = 16;
/** A line is odd if its shape is this rare. */
const MOST_OF_AN_ODD_SHAPE = 2;

const shapeOf = (line: string): string => line.slice(0, LONGEST_LINE).replace(/\d+/g, "0");

/** The lines of a failing run that matter most, in their order and within `room` characters. Each gap is marked. */
export function fitted(all: readonly string[], room: number): { lines: string[]; omitted: number; shortened: number } {
  const texts = all.map((line) => (line.length > LONGEST_LINE ? withoutMiddle(line) : line));
  const chosen = new Set<number>();
  let left = room - COST_OF_A_GAP;
  const choose = (indices: readonly number[], share: number): void => {
    const floor = Math.max(0, left - share * room);
    for (const index of indices) {
      if (chosen.has(index)) continue;
      const gaps = 1 - Number(chosen.has(index - 1)) - Number(chosen.has(index + 1));
      const cost = (texts[index]?.length ?? 0) + 1 + gaps * COST_OF_A_GAP;
      if (left - cost < floor) return;
      left -= cost;
      chosen.add(index);
    }
  };
  for (const [indices, share] of byImportance(all)) choose(indices, share);

  const lines: string[] = [];
  let [next, shortened] = [0, 0];
  for (const index of [...chosen].sort((a, b) => a - b)) {
    if (index > next) lines.push(`[… ${index - next} line${index - next === 1 ? "" : "s"}]`);
    lines.push(texts[index] ?? "");
    if (texts[index] !== all[index]) shortened++;
    next = index + 1;
  }
  return { lines, omitted: all.length - chosen.size, shortened };
}

/** Lists of lines to choose from, each with the share of the room that it may take. */
function byImportance(lines: readonly string[]): [number[], number][] {
  const indices = [...lines.keys()];
  const where = (test: (line: string) => boolean): number[] => indices.filter((index) => test(lines[index] ?? ""));
  const shapes = placesOfEach(lines.map(shapeOf));
  const firstOfEach = shapes.map(([first = 0]) => first);
  const odd = shapes.filter(({ length }) => length <= MOST_OF_AN_ODD_SHAPE).flat();
  const isMessage = (line: string): boolean => !TITLE.test(line) && (/^E {3}/.test(line) || soundsLikeTrouble(line));
  const titles = where((line) => TITLE.test(line));
  const distinct = placesOfEach(lines).map(([first = 0]) => first);
  const firstFailure = titles[0] ?? Math.max(0, lines.findIndex(isMessage));
  return [
    // The totals come last.
    [indices.slice(-2).reverse(), 2],
    [indices.toReversed(), 0.12],
    [firstOfEach.filter((index) => isMessage(lines[index] ?? "")), 0.3],
    [indices.slice(firstFailure), 0.15],
    [titles, 0.35],
    [odd, 0.1],
    [distinct.filter((index) => isMessage(lines[index] ?? "")), 0.3],
    [titles, 1],
    [indices.slice(firstFailure), 1],
    [indices.slice(0, firstFailure).reverse(), 1],
  ];
}

function withoutMiddle(line: string): string {
  const kept = LONGEST_LINE / 2 - 20;
  return `${line.slice(0, kept)}[… ${line.length - 2 * kept} characters …]${line.slice(-kept)}`.toWellFormed();
}
