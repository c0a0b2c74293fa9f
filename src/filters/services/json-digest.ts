import type { Format } from "../core/format.ts";
import { isCollection, profileOf } from "./json-profile.ts";
import { readValue, type Value } from "./json-tree.ts";
import { SHOWN_WHOLE } from "./limits.ts";

/** Characters to aim for. Errors and odd entries may fill them; ordinary entries never do. */
const BUDGET = 20_000;
export const LARGEST_JSON = 10 << 20;
const SHORT_VALUE = 600;
const LONGEST_STRING = 2000;

/** A JSON or JSON Lines file: exact while the agent can show it whole. */
export const jsonFile: Format = {
  id: "json-digest",
  document: { maxBytes: LARGEST_JSON, isUnfinished: opensDocument },
  start(call) {
    const oneValuePerLine = /\.(jsonl|ndjson)$/.test(call?.args[0] ?? "");
    let first = true;
    return {
      read(page) {
        const lines = first && page.last && page.streamSize > SHOWN_WHOLE ? page.rawRest : [];
        const digest = digestJson(
          oneValuePerLine ? `[${lines.filter((line) => line.trim()).join(",")}]` : lines.join("\n"),
        );
        first = false;
        if (digest) page.shorten(page.remaining, digest);
        else page.verbatim(page.remaining);
      },
    };
  },
};

/** The start of one JSON value that goes on, and not a whole line of a stream of them. */
export function opensDocument(start: string): boolean {
  return /^[[{](?:\r?\n|[^\n]*$)/.test(start);
}

/**
 * The digest of a text that is one large JSON value, after any HTTP headers; undefined for any other text.
 * Values are copied from the text and never pass through a number, so `1.10` and big integers stay as they are.
 */
export function digestJson(whole: string): string[] | undefined {
  if (whole.length <= SHOWN_WHOLE) return undefined;
  const start = whole.startsWith("HTTP/") ? whole.search(/(?<=\n\r?\n)[[{]/) : whole.search(/[^\s\ufeff]/);
  const text = whole.slice(start);
  const root = /^[[{]/.test(text) ? readValue(text) : undefined;
  if (!root) return undefined;
  // Such as the status that `curl -w` adds. Anything longer means that this is not one document.
  const trailer = text.slice(root.length).trim();
  if (trailer.length > SHORT_VALUE) return undefined;
  const digest = new Digest(text);
  const lines = digest.render(root, BUDGET).split("\n");
  if (!digest.leavesOut) return undefined;
  const title = `// Digest of ${root.length} characters of JSON. Values are exact; use jq for the rest.`;
  return [whole.slice(0, start).trim(), title, ...lines, trailer].filter((line) => line !== "");
}

class Digest {
  leavesOut = false;

  constructor(private readonly text: string) {}

  render(node: Value, budget: number): string {
    if (!node.children) return this.scalar(node, budget);
    const entries = node.children;
    const [open, close] = node.type === "array" ? "[]" : "{}";
    if (node.length <= SHORT_VALUE)
      return `${open}${entries.map((entry) => this.entry(entry, budget)).join(",")}${close}`;
    if (node.length > budget && isCollection(node)) return [open, ...this.sample(entries, budget), close].join("\n");
    const share = budget / Math.max(1, entries.filter(({ length }) => length > budget / entries.length).length);
    const parts = entries.map((entry) => this.entry(entry, share));
    return `${open}${parts.join(node.length > budget ? ",\n" : ",")}${close}`;
  }

  /** The first and last entries and the odd ones, under a tally of all. */
  private sample(entries: readonly Value[], budget: number): string[] {
    const { odd, tallies } = profileOf(entries, this.text);
    const shown = new Map<number, string>();
    let left = budget;
    for (const index of new Set([0, ...odd, entries.length - 1])) {
      const entry = entries[index];
      if (!entry || (left <= 0 && shown.size > 1)) break;
      shown.set(index, this.entry(entry, Math.max(SHORT_VALUE, budget / 4)));
      left -= (shown.get(index)?.length ?? 0) + 24;
    }
    this.leavesOut ||= shown.size < entries.length;
    const unshown = odd.filter((index) => !shown.has(index)).length;
    const amount = `// ${entries.length} entries, ${shown.size} shown${unshown ? `; more are unusual than fit here` : ""}`;
    const rows = [...shown].sort(([a], [b]) => a - b).map(([index, row]) => `/*${index}*/ ${row}`);
    return [amount, ...tallies.slice(0, Math.floor(budget / 500)).map((tally) => `// ${tally}`), ...rows];
  }

  private entry(value: Value, budget: number): string {
    return (value.key ? `${value.key}:` : "") + this.render(value, budget);
  }

  private scalar({ type, offset, length }: Value, budget: number): string {
    const source = this.text.slice(offset, offset + length);
    const room = Math.floor(Math.max(LONGEST_STRING, budget));
    if (type !== "string" || length <= room) return source;
    this.leavesOut = true;
    return `${source.slice(0, room).toWellFormed()} /* cut: ${length - room} more characters */`;
  }
}
