import type { Format } from "../core/format.ts";
import { at, formatOf } from "../parts/steps.ts";
import { entriesOf, isContainer, readValue, sourceOf, type Value } from "../services/json-values.ts";

const API_ADDRESS = /^"https:\/\/(?:api\.github\.com|[^/]+\/api\/v3)\//;
/** Links to other endpoints can be written from `url`. Those that lead to a file cannot. */
const LINK = /^"(?!\w*(?:download|upload|logs|ball))\w+_url"$/;
const OF_AN_ACCOUNT = /^"(?:node_id|url|html_url|avatar_url|gravatar_id|user_view_type|site_admin)"$/;

/** An answer of GitHub's REST API, as JSON still, without the fields that only lead elsewhere. Values stay exact. */
export const apiAnswer: Format = formatOf("github.api", [], () => [
  at(/^\[?\{"/, (page) => {
    const line = page.rawLine;
    const text = line.isWellFormed() ? Buffer.from(line).toString("latin1") : "";
    const values: string[] = [];
    // Pages, and the answers to several calls, follow each other on one line.
    for (let rest = text; rest !== ""; ) {
      const root = /^[[{]/.test(rest) ? readValue(rest) : undefined;
      if (!root) return;
      values.push(trimmed(rest, root, 0));
      rest = rest.slice(root.length);
    }
    const shown = values.join("");
    if (shown !== "" && shown !== line) page.shorten(1, shown);
  }),
]);

function trimmed(text: string, value: Value, depth: number): string {
  if (!isContainer(value)) return sourceOf(text, value);
  const entries = [...entriesOf(text, value)];
  const inner = (entry: Value): string => trimmed(text, entry, depth + 1);
  if (value.type === "array") return `[${entries.map(inner).join(",")}]`;
  const url = entries.find(({ key }) => key === '"url"');
  const isResource = url !== undefined && API_ADDRESS.test(sourceOf(text, url));
  const isAccount = isResource && depth > 0 && entries.some(({ key }) => key === '"login"');
  const isNoise = (entry: Value): boolean => {
    const { key = "" } = entry;
    if (LINK.test(key) && API_ADDRESS.test(sourceOf(text, entry))) return true;
    if (key === '"_links"') return /^\{"\w+":(?:\{"href":)?"https:\/\/[^/]*github\.com\//.test(sourceOf(text, entry));
    if (key === '"reactions"') return isResource && sourceOf(text, entry).includes('"total_count":0,');
    return isAccount && OF_AN_ACCOUNT.test(key);
  };
  const fields = entries.filter((entry) => !isNoise(entry)).map((entry) => `${entry.key}:${inner(entry)}`);
  return `{${fields.join(",")}}`;
}
