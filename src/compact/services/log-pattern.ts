import { durationIn } from "./log-duration.ts";
import { literally, MEANINGFUL } from "./log-kinds.ts";

/** A number or an id, without letters that may be its unit or the name of the next number. */
const NUMBER = /((?:\b[a-f]{1,12})?\d(?:[\da-f.:]*\d)?(?:[a-f]+(?![a-z]))?)/;
/** Passes for a status, a count and a duration, so it finds each place in a line where one of them could stand. */
const STAND_IN = "200";

/**
 * Matches the lines that differ from this one only in numbers that say nothing of their kind, and captures the amount
 * of their duration. Undefined if the duration cannot be told from what stands around it.
 */
export function patternOfLikes(line: string): RegExp | undefined {
  // Text and numbers take turns.
  const parts = line.split(NUMBER);
  // Before a letter, a point matters: `errors=1.5k` holds a count of errors, and `errors=1k` does not.
  const isBeforeLetter = (index: number): boolean => /^\w/.test(parts[index + 1] ?? "");
  const probe = parts.map((part, index) => {
    if (index % 2 === 0) return part;
    return isBeforeLetter(index) && /[.:]/.test(part) ? `${STAND_IN}.0` : STAND_IN;
  });
  const meaningful = meaningfulAmong(probe);
  const duration = durationIn(line);
  const timed = duration ? endsOf(parts).indexOf(duration.end) : parts.length;
  if (duration && (parts[timed] !== duration.amount || meaningful.has(timed))) return undefined;
  const mayBeTimed = timedAmong(probe);
  const hasIds = parts.some((part, index) => index % 2 === 1 && /[a-f]/.test(part));
  const source = parts.map((part, index) => {
    const literal = literally(part);
    if (index % 2 === 0 || meaningful.has(index)) return literal;
    const isWhole = isBeforeLetter(index) && probe[index] === STAND_IN;
    if (index === timed) return isWhole ? "(\\d{1,7})" : "(\\d{1,7}(?:\\.\\d{1,9})?)";
    // Only its form keeps this number from being the duration, as with `time=12:00:01`.
    if (index < timed && mayBeTimed.has(index)) return literal.replace(/\d/g, "\\d");
    const hexStart = !hasIds || /\w$/.test(parts[index - 1] ?? "") ? "" : "[a-f]{0,12}";
    return `${hexStart}\\d[\\da-f${isWhole ? "" : "."}${part.includes(":") ? ":" : ""}]*`;
  });
  return new RegExp(`^${source.join("")}$`);
}

/** The indexes of the parts at which a number may tell one kind from another. */
function meaningfulAmong(probe: readonly string[]): Set<number> {
  const ends = endsOf(probe);
  const marked = [...probe.join("").matchAll(MEANINGFUL)].flatMap(({ 0: mark, index }) => {
    const last = ends.findIndex((end) => end >= index + mark.length);
    // A mark ends in its number, except that a service's name may hold numbers anywhere.
    return mark.endsWith("|") ? [...ends.keys()].slice(0, last) : [last];
  });
  return new Set(marked);
}

function timedAmong(probe: readonly string[]): Set<number> {
  const [text, ends] = [probe.join(""), endsOf(probe)];
  const timed = new Set<number>();
  for (let found = durationIn(text); found; found = durationIn(text, found.end)) timed.add(ends.indexOf(found.end));
  return timed;
}

function endsOf(parts: readonly string[]): number[] {
  let end = 0;
  return parts.map((part) => {
    end += part.length;
    return end;
  });
}
