import type { Value } from "./json-tree.ts";
import { soundsLikeTrouble } from "./trouble.ts";

export interface Profile {
  /** Indexes of the entries that stand out, most telling first. */
  odd: number[];
  /** For each field with few values, how often each occurs; for numbers, their range. */
  tallies: string[];
}

/** The scalars and containers at one path, over all entries. */
interface Field {
  nodes: Value[];
  /** The index of the entry that each is in. */
  owners: number[];
}

const FEWEST_IN_ARRAY = 8;
const FEWEST_IN_MAP = 50;
const MOST_FIELDS = 2000;
const MOST_VALUES_IN_TALLY = 12;
const EXAMPLES_OF_A_SHAPE = 10;
const RARE_SHARE = 0.02;
/** A value is odd only where nearly all others are common. */
const USUAL_SHARE = 0.9;

/** A list, or a map of records. An object of plain values has no ordinary entries: each key says something of its own. */
export function isCollection(node: Value): boolean {
  const size = node.children?.length ?? 0;
  if (node.type === "array") return size >= FEWEST_IN_ARRAY;
  return size >= FEWEST_IN_MAP && !node.children?.some(({ children }) => !children);
}

/** Compares a collection's entries field by field. */
export function profileOf(entries: readonly Value[], text: string): Profile {
  const sourceOf = (node: Value): string =>
    node.children ? node.type : text.slice(node.offset, node.offset + node.length);
  const errors: number[][] = [];
  const oddities: number[][] = [];
  const tallies: string[] = [];
  for (const [path, field] of fieldsOf(entries)) {
    const values = groupBy(field, sourceOf, Math.max(MOST_VALUES_IN_TALLY, field.nodes.length / 5));
    const numbers = Float64Array.from(field.nodes, (node) => (node.type === "number" ? Number(sourceOf(node)) : NaN));
    const isRare = field.nodes.length <= Math.max(1, entries.length * RARE_SHARE);
    const troubled = groupBy(field, (node) => troubleIn(path, node, sourceOf(node)));
    errors.push(...[...troubled.values()].slice(0, MOST_FIELDS));
    const shapes = groupBy(field, (node) => shapeOf(node, sourceOf(node)));
    oddities.push(
      ...rareIn(values, field),
      ...rareIn(shapes, field).map((group) => group.slice(0, EXAMPLES_OF_A_SHAPE)),
    );
    oddities.push(isRare ? field.owners : lacking(field, entries.length), outliersIn(field, numbers));
    const tally = isRare ? undefined : tallyOf(field, values, numbers, sourceOf);
    if (tally) tallies.push(`${path || "values"}: ${tally}`);
  }
  const rarestFirst = (groups: number[][]): number[][] => groups.sort((a, b) => a.length - b.length);
  return { odd: inTurns([...rarestFirst(errors), ...rarestFirst(oddities)]), tallies };
}

function fieldsOf(entries: readonly Value[]): Map<string, Field> {
  const fields = new Map<string, Field>();
  const visit = (node: Value, path: string, owner: number): void => {
    if (!fields.has(path) && fields.size < MOST_FIELDS) fields.set(path, { nodes: [], owners: [] });
    fields.get(path)?.nodes.push(node);
    fields.get(path)?.owners.push(owner);
    if (!node.children) return;
    const listed = node.type === "array" || isCollection(node);
    for (const child of node.children) {
      visit(child, listed ? `${path}[]` : `${path}.${child.key?.slice(1, -1)}`, owner);
    }
  };
  for (const [index, entry] of entries.entries()) visit(entry, "", index);
  return fields;
}

/** The entries under each key; nothing if there are more than `most` keys. */
function groupBy(
  { nodes, owners }: Field,
  keyOf: (node: Value) => string | undefined,
  most = Infinity,
): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const [index, node] of nodes.entries()) {
    const key = keyOf(node);
    if (key === undefined) continue;
    if (!groups.has(key)) groups.set(key, []);
    if (groups.size > most) return new Map();
    groups.get(key)?.push(owners[index] ?? 0);
  }
  return groups;
}

/** The kind of error that a value speaks of, or that its key does if the value is not empty. */
function troubleIn(path: string, node: Value, source: string): string | undefined {
  const named =
    /\.(errors?|exception|failed)$/i.test(path) && (node.children?.length ?? !/^(null|false|0|"")$/.test(source));
  const spoken = node.type === "string" && soundsLikeTrouble(source.slice(0, 200));
  return named || spoken ? source.slice(0, 200).replace(/\d+/g, "0") : undefined;
}

/** What tells an odd value among ones that all differ: a sign, a fraction, the pattern of a string. */
function shapeOf({ type, children }: Value, source: string): string {
  if (type === "number") return source.replace(/[1-9]\d*/, "1").replace(/\.\d+/, ".");
  if (type === "string") return source.slice(0, 80).replace(/[\p{L}\d][\p{L}\d ]*/gu, "a");
  return children?.length === 0 ? `empty ${type}` : type;
}

function rareIn(groups: Map<string, number[]>, { nodes }: Field): number[][] {
  const rare = [...groups.values()].filter(({ length }) => length <= Math.max(1, nodes.length * RARE_SHARE));
  const amount = rare.reduce((sum, { length }) => sum + length, 0);
  return amount <= Math.max(1, nodes.length * (1 - USUAL_SHARE)) ? rare.slice(0, MOST_FIELDS) : [];
}

/** The few entries without a field that all others have. */
function lacking({ owners }: Field, total: number): number[] {
  const having = new Set(owners);
  if (having.size === total || total - having.size > Math.max(1, total * RARE_SHARE)) return [];
  return Array.from({ length: total }, (_, index) => index).filter((index) => !having.has(index));
}

/** Numbers far outside the range that holds nearly all. */
function outliersIn({ owners }: Field, numbers: Float64Array): number[] {
  const sorted = numbers.filter((number) => !Number.isNaN(number)).sort();
  const margin = Math.ceil(sorted.length * RARE_SHARE);
  const [low = 0, high = 0] = [sorted[margin], sorted.at(-1 - margin)];
  const reach = 3 * (high - low);
  const isFar = (number = NaN): boolean => number > high + reach || number < low - reach;
  return sorted.length < FEWEST_IN_ARRAY ? [] : owners.filter((_, index) => isFar(numbers[index]));
}

function tallyOf(
  { nodes }: Field,
  values: Map<string, number[]>,
  numbers: Float64Array,
  sourceOf: (node: Value) => string,
): string | undefined {
  if (nodes.some(({ children }) => children)) return undefined;
  const few = values.size > 0 && values.size <= Math.min(MOST_VALUES_IN_TALLY, nodes.length - 1);
  if (few && [...values.keys()].every(({ length }) => length <= 60)) {
    return [...values].map(([value, { length }]) => `${value} ×${length}`).join(", ");
  }
  if (numbers.some(Number.isNaN)) return undefined;
  const sorted = numbers.toSorted();
  // Integers past 2^53 that round to the same number are told apart by their digits.
  const written = (number = 0): string[] => {
    const sources = nodes
      .filter((_, index) => numbers[index] === number)
      .map(sourceOf)
      .sort();
    return number < 0 ? sources.reverse() : sources;
  };
  return `${written(sorted[0])[0]} to ${written(sorted.at(-1)).at(-1)}`;
}

/** One from each group, then a second from each, so that a common error cannot crowd out a rare one. */
function inTurns(groups: readonly number[][]): number[] {
  const ranked = groups.flatMap((group) => [...new Set(group)].slice(0, 200).map((index, turn) => ({ index, turn })));
  return [...new Set(ranked.sort((a, b) => a.turn - b.turn).map(({ index }) => index))];
}
