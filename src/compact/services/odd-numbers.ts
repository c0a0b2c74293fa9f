import { placesOfEach } from "../core/equal-values.ts";
import { VARIABLE } from "./log-kinds.ts";
import { withoutTimes } from "./log-stamps.ts";

const MOST_COLUMNS = 40;
/** A column with no more values than this holds codes or states, not measurements. */
const MOST_STATES = 8;
const MOST_OF_A_RARE_VALUE = 3;
const MOST_SPIKES = 10;
const QUANTITY = /^(\d+(?:\.\d+)?)([A-Za-z]{0,3})\W?$/;
const FACTORS: Record<string, number> = { ns: 1e-9, us: 1e-6, ms: 1e-3, kb: 1e3, mb: 1e6, gb: 1e9 };

/**
 * Among lines that differ only in numbers: those with a number that stands out in its column, and whether the others
 * differ in anything but time. The first `known` lines only help to tell what is usual.
 */
export function oddNumbers(lines: readonly string[], known: number): { odd: Set<number>; varies: boolean } {
  const rows = lines.map((line) => withoutTimes(line).match(VARIABLE) ?? []);
  const odd = new Set<number>();
  let varies = false;
  for (let column = 0; column < MOST_COLUMNS && rows.some((row) => column < row.length); column++) {
    const values = rows.map((row) => row[column] ?? "");
    const byValue = placesOfEach(values);
    if (byValue.length === 1) continue;
    const mostlyOne = byValue.some(({ length }) => length >= (2 / 3) * values.length);
    varies ||= !mostlyOne;
    const isState = mostlyOne || byValue.length <= Math.min(MOST_STATES, values.length / 3);
    const usualCount = values.length / byValue.length;
    for (const places of byValue) {
      const rare = places.length <= (isState ? MOST_OF_A_RARE_VALUE : Math.min(1, usualCount / 10));
      for (const index of places.slice(0, rare ? undefined : Number(isState))) odd.add(index);
    }
    for (const index of spikes(values.map(amountOf), known)) odd.add(index);
  }
  return { odd, varies };
}

function amountOf(value: string): number {
  const [, amount, unit = ""] = QUANTITY.exec(value) ?? [];
  return Number(amount) * (FACTORS[unit.toLowerCase()] ?? 1);
}

/** The places of the amounts that lie far outside the others' range, or far from two neighbours that agree. */
function spikes(amounts: readonly number[], known: number): number[] {
  const numbers = Float64Array.from(amounts.filter((amount) => !Number.isNaN(amount))).sort();
  // A column of hashes holds a number now and then.
  if (numbers.length < 0.9 * amounts.length || numbers.length < 4) return [];
  const trimmed = Math.ceil(numbers.length / 20);
  const [low = 0, high = 0] = [numbers[trimmed], numbers.at(-1 - trimmed)];
  const steps = Float64Array.from(amounts, (amount, index) => Math.abs(amount - (amounts[index - 1] ?? amount))).sort();
  const usualStep = steps[Math.floor(0.75 * steps.length)] ?? 0;
  const found = amounts.flatMap((amount, index) => {
    const [before = Number.NaN, after = Number.NaN] = [amounts[index - 1], amounts[index + 1]];
    const outside = Math.max(amount - high, low - amount);
    const apart = Math.min(Math.abs(amount - before), Math.abs(amount - after));
    const isLone = usualStep > 0 && apart > 5 * Math.max(usualStep, Math.abs(after - before));
    return index >= known && (outside > high - low || isLone)
      ? [{ index, distance: Math.max(outside, apart || 0) }]
      : [];
  });
  return found
    .sort((a, b) => b.distance - a.distance)
    .slice(0, MOST_SPIKES)
    .map(({ index }) => index);
}
