import { isMap, isScalar, isSeq, type Pair, type ParsedNode, parseDocument, type Scalar } from "yaml";
import { type Edit, insertAt, splice } from "../../src/command/splice.ts";
import { FileProblem, type FileText } from "./installer.ts";
import { lineAt } from "./json-text.ts";

// Edits to top-level settings that hold a string or a list of strings. Printing a YAML document again would reformat
// it, so these replace only the ranges that the parser reports. A JSON string is a valid YAML one.

type Setting = Pair<ParsedNode, ParsedNode | null>;
type Text = Scalar.Parsed & { value: string };

export const stringsAt = (text: string, key: string): string[] =>
  itemsOf(settingIn(text, key)).map(({ value }) => value);

/** Changes each string of a setting. One that gets back its value in `original` gets back its spelling too. */
export function mapStrings(text: string, key: string, change: (value: string) => string, original = ""): string {
  const edits = itemsOf(settingIn(text, key)).flatMap((item) => {
    const value = change(item.value);
    return value === item.value ? [] : [{ ...spanOf(item, text), text: spelling(value, key, original) }];
  });
  return splice(text, edits);
}

export function addItem(text: string, key: string, value: string): string {
  if (stringsAt(text, key).includes(value)) return text;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const item = JSON.stringify(value);
  const setting = settingIn(text, key);
  const node = setting?.value;
  if (!setting) {
    const { start, indent } = endOfSettings(text);
    const lineBreak = /(^\uFEFF?|\n)$/.test(text.slice(0, start)) ? "" : newline;
    return splice(text, [insertAt(start, `${lineBreak}${indent}${key}: [${item}]${newline}`)]);
  }
  if (isSeq(node)) {
    const [first] = node.items;
    const start = node.range[0];
    if (node.flow) return splice(text, [insertAt(start + 1, first ? `${item}, ` : item)]);
    return splice(text, [insertAt(start, `- ${item}${newline}${text.slice(lineStart(text, start), start)}`)]);
  }
  if (isText(node)) return splice(text, [{ ...spanOf(node, text), text: `[${item}, ${JSON.stringify(node.value)}]` }]);
  const at = setting.key.range[1];
  if (isScalar(node) && node.source === "") return splice(text, [insertAt(text.indexOf(":", at) + 1, ` [${item}]`)]);
  throw new FileProblem(`"${key}" must be a file name or a list of them`, lineAt(text, at));
}

/** Undoes `addItem`, also in the shape of the setting where `original` shows what that was. */
export function removeItem(text: string, key: string, value: string, original: FileText): string {
  const setting = settingIn(text, key);
  const list = setting?.value;
  const item = itemsOf(setting).find((node) => node.value === value);
  if (!setting || !item || !isSeq(list) || stringsAt(original ?? "", key).includes(value)) return text;
  const before = settingIn(original ?? "", key);
  const others = itemsOf(setting).filter((node) => node !== item);
  const whole = spanOf(list, text);
  const [only, more] = others;
  if (list.items.length === 1 && !isSeq(before?.value)) {
    const emptied = { start: text.indexOf(":", setting.key.range[1]) + 1, end: whole.end, text: "" };
    return splice(text, [before ? emptied : withoutLines(text, setting.key.range[0], whole.end)]);
  }
  if (list.flow && only && !more && isText(before?.value)) {
    return splice(text, [{ ...whole, text: spelling(only.value, key, original ?? "") }]);
  }
  const { start, end } = spanOf(item, text);
  if (!list.flow) return splice(text, [withoutLines(text, start, end)]);
  return text.slice(0, start) + text.slice(end).replace(/^\s*, ?/, "");
}

function settingsIn(text: string): Setting[] {
  const { contents, errors } = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  const [error] = errors;
  if (error) throw new FileProblem(`invalid YAML: ${error.message}`, lineAt(text, error.pos[0]));
  if (!contents || (isScalar(contents) && contents.source === "")) return [];
  if (isMap(contents) && !contents.flow) return contents.items;
  throw new FileProblem('it must hold one "name: value" setting per line', lineAt(text, contents.range[0]));
}

const settingIn = (text: string, key: string): Setting | undefined =>
  settingsIn(text).findLast((setting) => isScalar(setting.key) && setting.key.value === key);

const isText = (node: unknown): node is Text => isScalar(node) && typeof node.value === "string";

const itemsOf = (setting: Setting | undefined): Text[] =>
  (isSeq(setting?.value) ? setting.value.items : [setting?.value]).filter(isText);

/** A block's range takes in the line breaks after it. */
const spanOf = ({ range: [start, end] }: ParsedNode, text: string): { start: number; end: number } => ({
  start,
  end: start + text.slice(start, end).trimEnd().length,
});

function spelling(value: string, key: string, original: string): string {
  const node = itemsOf(settingIn(original, key)).find((item) => item.value === value);
  if (!node) return JSON.stringify(value);
  const { start, end } = spanOf(node, original);
  return original.slice(start, end);
}

/** Where a new setting can go, which is before any `...` that ends the document, and how far the others are indented. */
function endOfSettings(text: string): { start: number; indent: string } {
  const first = settingsIn(text)[0]?.key.range[0] ?? 0;
  return {
    start: /^\.\.\.\s/m.exec(`${text}\n`)?.index ?? text.length,
    indent: text.slice(lineStart(text, first), first),
  };
}

const lineStart = (text: string, offset: number): number =>
  Math.min(offset, text.lastIndexOf("\n", offset) + 1 || (text.startsWith("\uFEFF") ? 1 : 0));

function withoutLines(text: string, start: number, end: number): Edit {
  return { start: lineStart(text, start), end: text.indexOf("\n", end) + 1 || text.length, text: "" };
}
