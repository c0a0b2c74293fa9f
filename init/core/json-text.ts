import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { splice } from "../../src/command/splice.ts";
import { FileProblem } from "./installer.ts";

// jsonc-parser's own `modify` reformats the neighbours of what it adds, so its removal cannot give the bytes back.
// These edits use its tree, touch nothing else, and undo each other exactly.

export type JsonPath = readonly (string | number)[];

export interface Dialect {
  comments: boolean;
  byteOrderMark: boolean;
}

export const LENIENT: Dialect = { comments: true, byteOrderMark: true };

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length;

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, " ");

/** Parses settings as strictly as their agent does. */
export function parseSettings(text: string, dialect: Dialect): Node {
  if (!dialect.byteOrderMark && text.startsWith("\uFEFF")) {
    throw new FileProblem("it starts with a byte order mark (BOM), which the agent rejects; save it without one", 1);
  }
  const errors: ParseError[] = [];
  const root = parseTree(withoutMark(text), errors, { disallowComments: !dialect.comments });
  const [error] = errors;
  if (error) throw describe(error, text);
  if (root?.type !== "object") throw new FileProblem("it must hold one JSON object", lineAt(text, root?.offset ?? 0));
  return root;
}

function describe({ error, offset }: ParseError, text: string): FileProblem {
  const code = printParseErrorCode(error);
  if (code === "InvalidCommentToken") {
    return new FileProblem("a comment makes the agent ignore this whole file; remove it", lineAt(text, offset));
  }
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(",") && /[\]}]/.test(text[offset] ?? "")) {
    return new FileProblem("a trailing comma, which the agent rejects; remove it", lineAt(text, before.length));
  }
  return new FileProblem(`invalid JSON: ${code.replace(/\B[A-Z]/g, " $&").toLowerCase()}`, lineAt(text, offset));
}

/** Of two equal keys the last one counts, as in `JSON.parse`. */
export function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === "number") return node?.type === "array" ? node.children?.[step] : undefined;
    if (node?.type !== "object") return undefined;
    return node.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }, root);
}

/** Adds a value to the end of the array at `path`, creating whatever part of the path is missing. */
export function appendTo(text: string, path: readonly string[], value: unknown): string {
  let container = parseSettings(text, LENIENT);
  for (const [index, key] of path.entries()) {
    const child = nodeAt(container, [key]);
    const wanted = index === path.length - 1 ? "array" : "object";
    if (!child) {
      const nested = path.slice(index + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [value]);
      return addMember(text, container, `${JSON.stringify(key)}: `, nested);
    }
    if (child.type !== wanted) throw new FileProblem(`"${key}" must be an ${wanted}`, lineAt(text, child.offset));
    container = child;
  }
  return addMember(text, container, "", value);
}

function addMember(text: string, container: Node, label: string, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
  const last = container.children?.at(-1);
  const closing = container.offset + container.length - 1;
  // After any comment that follows the last member, so that the comment stays with it.
  const end = text.slice(0, closing).trimEnd().length;
  const comma = last ? [{ start: last.offset + last.length, end: last.offset + last.length, text: "," }] : [];
  const spansLines = text.slice(container.offset, closing).includes("\n");
  if (last && !spansLines)
    return splice(text, [...comma, { start: end, end, text: ` ${label}${JSON.stringify(value)}` }]);

  const outer = indentAt(text, container.offset);
  const ownLine = last && text.slice(container.offset, last.offset).includes("\n");
  const indent = ownLine ? indentAt(text, last.offset) : outer + unit;
  const member = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", newline + indent);
  return splice(text, [...comma, { start: end, end, text: spansLines ? member : member + newline + outer }]);
}

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** Removes a value, with its key and its comma. Comments around it stay. */
export function removeNode(text: string, node: Node): string {
  const member = node.parent?.type === "property" ? node.parent : node;
  const siblings = member.parent?.children ?? [];
  const index = siblings.indexOf(member);
  const end = member.offset + member.length;
  const commaAfter = (sibling: Node): { start: number; end: number; text: string } => {
    const scanner = createScanner(text, true);
    scanner.setPosition(sibling.offset + sibling.length);
    scanner.scan();
    return { start: scanner.getTokenOffset(), end: scanner.getPosition(), text: "" };
  };
  const before = text.slice(0, member.offset).trimEnd();
  const rest = text.slice(end).replace(/^,/, "");
  // What follows on the same line must not slip into a `//` comment on the line before.
  const keepsLineBreak = !/^\s*\n/.test(rest) && before.slice(before.lastIndexOf("\n") + 1).includes("//");
  const start = keepsLineBreak ? member.offset : before.length;
  const owner = index < siblings.length - 1 ? member : siblings[index - 1];
  if (owner) return splice(text, [{ start, end, text: "" }, commaAfter(owner)]);
  const emptied = /[[{]$/.test(before) && /^\s*[\]}]/.test(rest);
  return text.slice(0, start) + (emptied ? rest.trimStart() : rest);
}
