import { visit } from "jsonc-parser";
import { collectGarbageIfCrowded } from "../../system/memory.ts";

/** Where a value stands in the text. Its entries are found on demand: a tree takes forty times the text's memory. */
export interface Value {
  type: "object" | "array" | "string" | "number" | "boolean" | "null";
  offset: number;
  length: number;
  /** Its key in an object, as written. */
  key?: string;
}

/** Each level is scanned again for its entries, so this bounds the time. */
const DEEPEST = 64;
const ENTRIES_PER_MEMORY_CHECK = 8192;
const TYPES: Record<string, Value["type"]> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
};
const [SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [0x20, 0x22, 0x2c, 0x3a, 0x5c];
const opens = (code: number): boolean => code === 0x5b || code === 0x7b;
const closes = (code: number): boolean => code === 0x5d || code === 0x7d;

export const isContainer = ({ type }: Value): boolean => type === "object" || type === "array";

/** The JSON value that a text begins with; undefined if it is broken, incomplete or too deep. */
export function readValue(text: string): Value | undefined {
  const root = valueAt(text, 0);
  let depth = 0;
  let usable = true;
  const enter = (): undefined => {
    usable &&= ++depth <= DEEPEST;
  };
  const leave = (): number => depth--;
  visit(
    text.slice(0, root.length),
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onError: () => (usable = false),
    },
    { disallowComments: true },
  );
  return usable ? root : undefined;
}

/** The entries of an array or object in a text that `readValue` has accepted. */
export function* entriesOf(text: string, container: Value): Generator<Value> {
  for (let at = nextToken(text, container.offset + 1), count = 1; !closes(text.charCodeAt(at)); count++) {
    if (count % ENTRIES_PER_MEMORY_CHECK === 0) collectGarbageIfCrowded();
    const key = container.type === "object" ? text.slice(at, stringEnd(text, at)) : undefined;
    const value = valueAt(text, key ? nextToken(text, at + key.length) : at, key && decoded(key));
    yield value;
    at = nextToken(text, value.offset + value.length);
  }
}

export const isEmpty = (text: string, { offset }: Value): boolean =>
  closes(text.charCodeAt(nextToken(text, offset + 1)));

export const sourceOf = (text: string, { offset, length }: Value): string =>
  decoded(text.slice(offset, offset + length));

/** The text holds one character for each byte of UTF-8, so what is taken from it must be decoded. */
export const decoded = (bytes: string): string =>
  /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes;

function valueAt(text: string, offset: number, key?: string): Value {
  const type = TYPES[text.charAt(offset)] ?? "number";
  const endOf = type === "string" ? stringEnd : type === "object" || type === "array" ? containerEnd : literalEnd;
  return { type, offset, length: endOf(text, offset) - offset, key };
}

function nextToken(text: string, from: number): number {
  let at = from;
  while (separates(text.charCodeAt(at))) at++;
  return at;
}

const separates = (code: number): boolean => code <= SPACE || code === COMMA || code === COLON;

function literalEnd(text: string, start: number): number {
  let at = start;
  while (at < text.length && !separates(text.charCodeAt(at)) && !closes(text.charCodeAt(at))) at++;
  return at;
}

function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at + 1;
}

function containerEnd(text: string, start: number): number {
  let at = start + 1;
  for (let depth = 1; depth > 0 && at < text.length; ) {
    const code = text.charCodeAt(at);
    if (opens(code)) depth++;
    else if (closes(code)) depth--;
    at = code === QUOTE ? stringEnd(text, at) : at + 1;
  }
  return at;
}
