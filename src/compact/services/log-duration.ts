const DURATION =
  /[ =:(](\d{1,9}(?:\.\d{1,9})?) ?(ms|s)\b|(?:ms|uration|latency|[tT]ime)"?[=:] ?(\d{1,7}(?:\.\d{1,9})?)(?![:T-]|\.?[\da-f])/g;

export interface Duration {
  amount: string;
  /** The offset after the amount. */
  end: number;
  /** Milliseconds in its unit. */
  unit: number;
}

/** The first duration that a log line names at or after `from`. */
export function durationIn(line: string, from = 0): Duration | undefined {
  DURATION.lastIndex = from;
  const found = DURATION.exec(line);
  if (!found) return undefined;
  const amount = found[1] ?? found[3] ?? "";
  return { amount, end: found.index + found[0].indexOf(amount) + amount.length, unit: found[2] === "s" ? 1000 : 1 };
}
