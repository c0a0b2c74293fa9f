import { collectGarbage } from "../../system/memory.ts";
import type { Format } from "../core/format.ts";
import { SHOWN_WHOLE } from "../core/overflow.ts";
import { atEveryLine } from "../parts/steps.ts";
import { isCollection, profileOf } from "./json-profile.ts";
import { decoded, entriesOf, isContainer, readValue, sourceOf, type Value } from "./json-values.ts";

/** Characters to aim for. Errors and odd entries may fill them; ordinary entries never do. */
const BUDGET = 20_000;
export const LARGEST_JSON = 10 << 20;
/** A digest with more values than this is of no more use than the document. */
const MOST_VALUES = 50_000;
/** A byte order mark and white space. */
const LEAD = /^(?:\xef\xbb\xbf)?\s*/;
const SHORT_VALUE = 600;
const LONGEST_STRING = 2000;

/** A JSON or JSON Lines file: exact while the agent can show it whole. */
export const jsonFile: Format = {
  id: "json-digest",
  document: { maxBytes: LARGEST_JSON, isUnfinished },
  start(call) {
    const oneValuePerLine = /\.(jsonl|ndjson)$/.test(call?.args[0] ?? "");
    return {
      digest: (whole) => digestJson(oneValuePerLine && !isShownWhole(`${whole}\n`) ? asArray(whole) : whole),
      steps: [atEveryLine((page) => page.verbatim(page.remaining))],
    };
  },
};

/** No character takes more than three bytes. */
const isShownWhole = (bytes: string): boolean => decoded(bytes.slice(0, 3 * SHOWN_WHOLE + 1)).length <= SHOWN_WHOLE;

const asArray = (lines: string): string => `[${lines.replace(LEAD, "").trimEnd().replace(/\n\s*/g, ",")}]`;

/** The start of one JSON value that goes on, and not a whole line of a stream of them. */
export function isUnfinished(start: string, size: number): boolean {
  return size > SHOWN_WHOLE && /^[[{](?:\r?\n|[^\n]*$)/.test(start);
}

/**
 * The digest of a text that is one large JSON value, after any HTTP headers; undefined for any other text.
 * Values are copied from the text and never pass through a number, so `1.10` and big integers stay as they are.
 */
export function digestJson(whole: string): string[] | undefined {
  if (isShownWhole(whole)) return undefined;
  const start = whole.startsWith("HTTP/") ? whole.search(/(?<=\n\r?\n)[[{]/) : LEAD.exec(whole)?.[0].length;
  const text = whole.slice(start);
  // Joining lines or removing a meter has left copies of the text behind.
  if (text.length > LARGEST_JSON / 2) collectGarbage();
  const root = /^[[{]/.test(text) ? readValue(text) : undefined;
  if (!root) return undefined;
  // Such as the status that `curl -w` adds. Anything longer means that this is not one document.
  const trailer = decoded(text.slice(root.length)).trim();
  if (trailer.length > SHORT_VALUE) return undefined;
  const digest = new Digest(text);
  const lines = digest.render(root, BUDGET).split("\n");
  if (!digest.leavesOut || digest.tooLong) return undefined;
  const title = `// Digest of ${root.length} bytes of JSON. Values are exact; use jq for the rest.`;
  return [decoded(whole.slice(0, start)).trim(), title, ...lines, trailer].filter((line) => line !== "");
}

class Digest {
  leavesOut = false;
  /** Values that may still be written. */
  private left = MOST_VALUES;

  constructor(private readonly text: string) {}

  get tooLong(): boolean {
    return this.left < 0;
  }

  render(node: Value, budget: number): string {
    if (!isContainer(node)) return this.scalar(node, budget);
    const [open, close] = node.type === "array" ? "[]" : "{}";
    const large = node.length > Math.max(budget, SHORT_VALUE);
    if (large && isCollection(this.text, node)) return [open, ...this.sample(node, budget), close].join("\n");
    const entries: Value[] = [];
    for (const entry of entriesOf(this.text, node)) {
      if (--this.left < 0) return "";
      entries.push(entry);
    }
    const sharing = node.length <= SHORT_VALUE ? [] : entries.filter(({ length }) => length > budget / entries.length);
    const parts = entries.map((entry) => this.entry(entry, budget / Math.max(1, sharing.length)));
    return `${open}${parts.join(large ? ",\n" : ",")}${close}`;
  }

  /** The first and last entries and the odd ones, under a tally of all. */
  private sample(collection: Value, budget: number): string[] {
    const { size, odd, tallies } = profileOf(this.text, collection);
    const wanted = new Map<number, Value | undefined>([0, ...odd, size - 1].map((index) => [index, undefined]));
    let position = 0;
    for (const entry of entriesOf(this.text, collection)) {
      if (wanted.has(position)) wanted.set(position, entry);
      position++;
    }
    const shown = new Map<number, string>();
    let left = budget;
    for (const [index, entry] of wanted) {
      if (!entry || (left <= 0 && shown.size > 1)) break;
      shown.set(index, this.entry(entry, Math.max(SHORT_VALUE, budget / 4)));
      left -= (shown.get(index)?.length ?? 0) + 24;
    }
    this.leavesOut ||= shown.size < size;
    const unshown = odd.some((index) => !shown.has(index));
    const amount = `// ${size} entries, ${shown.size} shown${unshown ? "; more are unusual than fit here" : ""}`;
    const rows = [...shown].sort(([a], [b]) => a - b).map(([index, row]) => `/*${index}*/ ${row}`);
    return [amount, ...tallies.slice(0, Math.floor(budget / 500)).map((tally) => `// ${tally}`), ...rows];
  }

  private entry(value: Value, budget: number): string {
    return (value.key ? `${value.key}:` : "") + this.render(value, budget);
  }

  private scalar(value: Value, budget: number): string {
    const source = sourceOf(this.text, value);
    const room = Math.floor(Math.max(LONGEST_STRING, budget));
    if (value.type !== "string" || source.length <= room) return source;
    this.leavesOut = true;
    return `${source.slice(0, room).toWellFormed()} /* cut: ${source.length - room} more characters */`;
  }
}
