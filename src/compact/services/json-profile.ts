import { Field, type Group, type Groups, MOST_EXAMPLES } from "./json-field.ts";
import { entriesOf, isContainer, sourceOf, type Value } from "./json-values.ts";

interface Profile {
  /** How many entries there are. */
  size: number;
  /** Indexes of the entries that stand out, most telling first. */
  odd: number[];
  /** For each field with few values, how often each occurs; for numbers, their range. */
  tallies: string[];
}

const FEWEST_IN_ARRAY = 8;
const FEWEST_IN_MAP = 50;
const MOST_FIELDS = 1000;
const MOST_REMEMBERED = 400_000;
/** More than any digest has room for. */
const MOST_ODD = 2000;
const MOST_VALUES_IN_TALLY = 12;
const EXAMPLES_OF_A_SHAPE = 10;
const RARE_SHARE = 0.02;
/** A value is odd only where nearly all others are common. */
const USUAL_SHARE = 0.9;

/** A list, or a map of records. An object of plain values has no ordinary entries: each key says something of its own. */
export function isCollection(text: string, container: Value): boolean {
  let size = 0;
  for (const entry of entriesOf(text, container)) {
    if (container.type === "object" && !isContainer(entry)) return false;
    if (++size === FEWEST_IN_ARRAY && container.type === "array") return true;
  }
  return size >= FEWEST_IN_MAP;
}

/** Compares a collection's entries field by field. */
export function profileOf(text: string, collection: Value): Profile {
  const fields = new Map<string, Field>();
  const rooms = [{ left: MOST_REMEMBERED }, { left: MOST_REMEMBERED }] as const;
  const size = visitValues(text, collection, (path, value, owner) => {
    if (fields.size < MOST_FIELDS && !fields.has(path)) fields.set(path, new Field(path, ...rooms));
    fields.get(path)?.add(text, value, owner);
  });
  const outliers = outliersIn(text, collection, fields);
  const few = Math.max(1, size * RARE_SHARE);
  const errors: Group[] = [];
  const oddities: Group[] = [];
  const tallies: string[] = [];
  for (const [path, field] of fields) {
    const { all, values, shapes } = field;
    errors.push(...field.errors.byKey.values());
    if (values.byKey.size <= Math.max(MOST_VALUES_IN_TALLY, all.count / 5)) oddities.push(...rareIn(values, field));
    oddities.push(...rareIn(shapes, field).map(({ owners }) => examples(owners.slice(0, EXAMPLES_OF_A_SHAPE))));
    if (all.count <= few) oddities.push(all);
    else if (size - field.owners <= few) oddities.push(examples(field.lacking(size)));
    oddities.push(examples(outliers.get(path) ?? []));
    const tally = all.count <= few ? undefined : tallyOf(field);
    if (tally) tallies.push(`${path || "values"}: ${tally}`);
  }
  const rarestFirst = (groups: Group[]): Group[] => groups.sort((a, b) => a.count - b.count);
  return { size, odd: inTurns([...rarestFirst(errors), ...rarestFirst(oddities)]), tallies };
}

const examples = (owners: number[]): Group => ({ count: owners.length, owners });

/** Visits every value in every entry, with its path and the entry's index, and gives the number of entries. */
function visitValues(
  text: string,
  collection: Value,
  visit: (path: string, value: Value, owner: number) => void,
): number {
  let owner = 0;
  const descend = (path: string, value: Value): void => {
    visit(path, value, owner);
    if (!isContainer(value)) return;
    const listed = value.type === "array" || isCollection(text, value);
    for (const entry of entriesOf(text, value))
      descend(listed ? `${path}[]` : `${path}.${entry.key?.slice(1, -1)}`, entry);
  };
  for (const entry of entriesOf(text, collection)) {
    descend("", entry);
    owner++;
  }
  return owner;
}

function rareIn({ byKey, complete }: Groups, { all }: Field): Group[] {
  const rare = [...byKey.values()].filter(({ count }) => count <= Math.max(1, all.count * RARE_SHARE));
  const amount = rare.reduce((sum, { count }) => sum + count, 0);
  return complete && amount <= Math.max(1, all.count * (1 - USUAL_SHARE)) ? rare : [];
}

/** For each path, the entries with a number far outside the range that holds nearly all. */
function outliersIn(text: string, collection: Value, fields: Map<string, Field>): Map<string, number[]> {
  const tests = new Map<string, (source: string) => boolean>();
  for (const [path, { numbers }] of fields) {
    const sorted = numbers.sample.toSorted((a, b) => a - b);
    const margin = Math.ceil(sorted.length * RARE_SHARE);
    const [low = 0, high = 0] = [sorted[margin], sorted.at(-1 - margin)];
    const reach = 3 * (high - low);
    const isFar = (source: string): boolean => Number(source) > high + reach || Number(source) < low - reach;
    if (numbers.count >= FEWEST_IN_ARRAY && (isFar(numbers.least) || isFar(numbers.greatest))) tests.set(path, isFar);
  }
  const found = new Map([...tests.keys()].map((path): [string, number[]] => [path, []]));
  if (tests.size === 0) return found;
  visitValues(text, collection, (path, value, owner) => {
    const owners = value.type === "number" ? found.get(path) : undefined;
    const wanted = owners && owners.length < MOST_EXAMPLES && owners.at(-1) !== owner;
    if (wanted && tests.get(path)?.(sourceOf(text, value))) owners.push(owner);
  });
  return found;
}

function tallyOf({ all, values, numbers, hasContainers }: Field): string | undefined {
  if (hasContainers) return undefined;
  const few = values.complete && values.byKey.size <= Math.min(MOST_VALUES_IN_TALLY, all.count - 1);
  if (few && [...values.byKey.keys()].every(({ length }) => length <= 60)) {
    return [...values.byKey].map(([value, { count }]) => `${value} ×${count}`).join(", ");
  }
  return numbers.count === all.count ? `${numbers.least} to ${numbers.greatest}` : undefined;
}

/** One from each group, then a second from each, so that a common error cannot crowd out a rare one. */
function inTurns(groups: readonly Group[]): number[] {
  const indexes = new Set<number>();
  for (let turn = 0; turn < MOST_EXAMPLES && indexes.size < MOST_ODD; turn++) {
    for (const { owners } of groups) if (turn < owners.length) indexes.add(owners[turn] ?? 0);
  }
  return [...indexes].slice(0, MOST_ODD);
}
