const DURATION =
  /[ =:(](\d{1,9}(?:\.\d{1,9})?) ?(ms|s)\b|(?:ms|uration|latency|[tT]ime)"?[=:] ?(\d{1,7}(?:\.\d{1,9})?)(?![:T-]|\.?[\da-f])/;

/** The first duration that a log line names, in milliseconds; 0 if it names none. */
export function durationIn(line: string): number {
  const [, amount, unit, bareAmount = 0] = DURATION.exec(line) ?? [];
  return Number(amount ?? bareAmount) * (unit === "s" ? 1000 : 1);
}
