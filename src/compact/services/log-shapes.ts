import { durationIn } from "./log-duration.ts";
import { type Kind, LogKinds } from "./log-kinds.ts";
import { patternOfLikes } from "./log-pattern.ts";

/** Making a shape costs as much as reading this many lines without one. */
const MISSES_PER_SHAPE = 50;
const LONGEST_SHAPE = 2000;
const MOST_SHAPES = 2000;
const MOST_IN_A_BUCKET = 8;
const MOST_BUCKETS = 20_000;

export interface Reading {
  kind: Kind;
  /** In milliseconds; 0 if the line names none. */
  duration: number;
}

/** Lines that differ only in numbers that say nothing of their kind. */
interface Shape {
  /** Captures the duration, if there is one. */
  pattern: RegExp;
  /** Milliseconds in the duration's unit; 0 without a duration. */
  unit: number;
  kind: Kind;
}

/** Finds an entry's kind and duration. That is slow, so a common line gets a pattern that answers for its likes. */
export class LogShapes {
  private readonly kinds = new LogKinds();
  private readonly buckets = new Map<number, { shapes: Shape[]; misses: number }>();
  private made = 0;

  read(line: string, body: string): Reading {
    if (body !== "" || line.length > LONGEST_SHAPE) return this.study(line, body);
    const key = sumOfWords(line);
    const bucket = this.buckets.get(key) ?? { shapes: [], misses: 0 };
    for (const { pattern, unit, kind } of bucket.shapes) {
      const amount = unit === 0 ? pattern.test(line) && "0" : pattern.exec(line)?.[1];
      if (amount) return { kind, duration: unit * Number(amount) };
    }
    if (this.buckets.size >= MOST_BUCKETS) this.buckets.clear();
    this.buckets.set(key, bucket);
    const reading = this.study(line, "");
    if (
      ++bucket.misses % MISSES_PER_SHAPE === 0 &&
      bucket.shapes.length < MOST_IN_A_BUCKET &&
      this.made < MOST_SHAPES
    ) {
      const pattern = patternOfLikes(line);
      if (pattern) bucket.shapes.push({ pattern, unit: durationIn(line)?.unit ?? 0, kind: reading.kind });
      this.made++;
    }
    return reading;
  }

  private study(line: string, body: string): Reading {
    const duration = durationIn(line);
    return { kind: this.kinds.of(line, body), duration: duration ? Number(duration.amount) * duration.unit : 0 };
  }
}

/** Zero for the characters of numbers and ids, and a scattered value for any other. */
const WEIGHTS = Int32Array.from({ length: 256 }, (_, code) =>
  /[\da-f.:]/.test(String.fromCharCode(code)) ? 0 : Math.imul(code ** 3, 0x9e3779b1),
);

/** The same for all lines of a shape, and seldom for others. */
function sumOfWords(line: string): number {
  let sum = 0;
  for (let index = 0; index < line.length; index++) sum = (sum + (WEIGHTS[line.charCodeAt(index) & 255] as number)) | 0;
  return sum;
}
