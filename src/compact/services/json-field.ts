import { soundsLikeTrouble } from "../core/trouble.ts";
import { isContainer, isEmpty, sourceOf, type Value } from "./json-values.ts";

/** Values of one kind: how many there are, and the indexes of the first entries that hold one. */
export interface Group {
  count: number;
  owners: number[];
}

/** What all fields of a collection may still remember, in indexes. */
export interface Room {
  left: number;
}

/** No more than this many entries could be shown. */
export const MOST_EXAMPLES = 200;
const MOST_GROUPS = 1000;
const COST_OF_A_GROUP = 20;

/** Tallies of the values at one path, over all entries. Its memory does not grow with their number. */
export class Field {
  readonly all: Group = { count: 0, owners: [] };
  readonly values: Groups;
  readonly shapes: Groups;
  readonly errors: Groups;
  readonly numbers = new Numbers();
  hasContainers = false;
  /** How many entries have this field. */
  owners = 0;
  private readonly skipped: number[] = [];
  private lastOwner = -1;
  private readonly namesError: boolean;

  constructor(path: string, room: Room, roomForErrors: Room) {
    this.namesError = /\.(errors?|exception|failed)$/i.test(path);
    this.values = new Groups(room);
    this.shapes = new Groups(room);
    this.errors = new Groups(roomForErrors);
  }

  add(text: string, value: Value, owner: number): void {
    const container = isContainer(value);
    const source = container ? value.type : sourceOf(text, value);
    const empty = container && isEmpty(text, value);
    this.hasContainers ||= container;
    if (owner !== this.lastOwner) {
      this.skipTo(owner);
      this.owners++;
      if (this.all.owners.length < MOST_EXAMPLES) this.all.owners.push(owner);
    }
    this.all.count++;
    if (this.values.complete) this.values.add(source, owner);
    if (this.shapes.complete) this.shapes.add(empty ? `empty ${source}` : shapeOf(value, source), owner);
    if (value.type === "number") this.numbers.add(source);
    const named = this.namesError && !empty && !/^(null|false|0|"")$/.test(source);
    if (named || (value.type === "string" && soundsLikeTrouble(source.slice(0, 200))))
      this.errors.add(source.slice(0, 200).replace(/\d+/g, "0"), owner);
  }

  /** The first entries without this field. */
  lacking(total: number): number[] {
    this.skipTo(total);
    return this.skipped;
  }

  private skipTo(owner: number): void {
    while (++this.lastOwner < owner && this.skipped.length < MOST_EXAMPLES) this.skipped.push(this.lastOwner);
    this.lastOwner = owner;
  }
}

export class Groups {
  readonly byKey = new Map<string, Group>();
  /** False once there was no room for a key. */
  complete = true;

  constructor(private readonly room: Room) {}

  add(key: string, owner: number): void {
    const group = this.byKey.get(key);
    if (group) {
      group.count++;
      const wanted = group.owners.length < MOST_EXAMPLES && group.owners.at(-1) !== owner;
      if (wanted && this.room.left-- > 0) group.owners.push(owner);
    } else if (this.byKey.size < MOST_GROUPS && this.room.left > 0) {
      this.room.left -= COST_OF_A_GROUP;
      this.byKey.set(key, { count: 1, owners: [owner] });
    } else this.complete = false;
  }
}

const MOST_SAMPLED = 1024;

/** The least and greatest of a field's numbers, as written, and an even sample of all. */
class Numbers {
  count = 0;
  least = "";
  greatest = "";
  sample: number[] = [];
  private stride = 1;

  add(source: string): void {
    if (this.count === 0 || isBelow(source, this.least)) this.least = source;
    if (this.count === 0 || isBelow(this.greatest, source)) this.greatest = source;
    // Counting in scrambled order keeps the sample from falling into step with a pattern in the data.
    if (Math.imul(this.count++, 0x9e3779b1) >>> 0 < 2 ** 32 / this.stride) this.sample.push(Number(source));
    if (this.sample.length < MOST_SAMPLED) return;
    this.sample = this.sample.sort((a, b) => a - b).filter((_, index) => index % 2 === 0);
    this.stride *= 2;
  }
}

/** Integers past 2^53 that round to the same number are told apart by their digits. */
function isBelow(a: string, b: string): boolean {
  const [first, second] = [Number(a), Number(b)];
  return first === second ? (first < 0 ? a > b : a < b) : first < second;
}

/** What tells an odd value among ones that all differ: a sign, a fraction, the pattern of a string. */
function shapeOf({ type }: Value, source: string): string {
  if (type === "number") return source.replace(/[1-9]\d*/, "1").replace(/\.\d+/, ".");
  return type === "string" ? source.slice(0, 80).replace(/[\p{L}\d][\p{L}\d ]*/gu, "a") : type;
}
