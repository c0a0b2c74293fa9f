import type * as Ast from "unbash";
import { parse } from "unbash";
import { asIfSet, emptyMark, isKnown, plain, UNKNOWN, WILDCARD } from "../marks.ts";
import { expandBraces } from "./braces.ts";
import { type Scope, SOME_HOME } from "./scope.ts";

export interface Expansion {
  scope: Scope;
  /** Traces the substitutions in some syntax, and gives what the last of them prints. */
  substitute(syntax: unknown): string;
  /** Lists the commands in syntax that the shell may skip. */
  list(syntax: unknown): void;
  /** These count a level of nesting and characters made, and throw past the limits. */
  nested(step: () => string): string;
  spend(work: number): void;
}

/** Where the shell would split an unquoted expansion into words. */
export const BREAK = "\uE004";

/** The arguments that a word turns into. */
export function expandWord(word: Ast.Word, expansion: Expansion): string[] {
  const braced = word.parts?.some((part) => part.type === "BraceExpansion");
  return (braced ? expandBraces(word).flatMap(parseWords) : [word]).flatMap((alternative) => {
    const fields = expandParts(alternative, expansion, true).split(BREAK);
    const keepsEmpty = fields.length === 1 && /["']/.test(alternative.text) && alternative.text !== '"$@"';
    return fields.filter((field) => keepsEmpty || plain(field) !== "");
  });
}

/** A word where the shell neither splits nor matches files, such as the value of an assignment. */
export const expandText = (word: Ast.Word, expansion: Expansion): string =>
  expandParts(word, expansion, false).replaceAll(BREAK, " ");

export function expandHereDocument({ body, delimiter }: Ast.HereDoc, expansion: Expansion): string {
  if (body.parts) return body.parts.map((part) => expandPart(part, expansion, false)).join("");
  return delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, "$1");
}

function parseWords(text: string): Ast.Word[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((word) => word.type === "Word") : [];
}

function expandParts(word: Ast.Word, expansion: Expansion, unquoted: boolean): string {
  const text = word.parts?.map((part) => expandPart(part, expansion, unquoted)).join("") ?? word.value;
  const [tilde, user] = /^~([\w.+-]*)(?=\/|$)/.exec(word.text) ?? [];
  return tilde ? homeOf(user ?? "", expansion.scope) + text.slice(tilde.length) : text;
}

function homeOf(user: string, scope: Scope): string {
  if (user === "+" || user === "-") return scope.get(user === "+" ? "PWD" : "OLDPWD") ?? UNKNOWN;
  if (user === "" || user === scope.get("USER")) return scope.get("HOME") || SOME_HOME;
  return user === "root" ? "/root" : `/home/${user}`;
}

function expandPart(part: Ast.WordPart, expansion: Expansion, unquoted: boolean): string {
  const result = (text: string): string => {
    expansion.spend(text.length);
    return unquoted ? text.replace(/\s+/g, BREAK).replace(/\uE001?([*?])/g, `${WILDCARD}$1`) : text;
  };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "Glob":
      return unquoted ? WILDCARD + part.text.replace(/^\*+$/, "*") : part.text;
    case "ExtendedGlob":
      // `!(keep)` matches nearly all that `*` does.
      return part.operator === "!" ? `${WILDCARD}*` : UNKNOWN;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((child) => expandPart(child, expansion, false)).join("");
    case "SimpleExpansion":
      return result(variable(part.text.slice(1), expansion.scope));
    case "ParameterExpansion":
      return result(expansion.nested(() => parameter(part, expansion)));
    case "CommandExpansion":
      return result(expansion.substitute(part).replace(/\n+$/, ""));
    default:
      expansion.substitute(part);
      return UNKNOWN;
  }
}

const variable = (name: string, scope: Scope): string =>
  name === "@" ? scope.parameters.join(BREAK) : scope.get(name) || (name === "*" ? "" : emptyMark(name));

function parameter(part: Ast.ParameterExpansionPart, expansion: Expansion): string {
  const { parameter: name, operation } = part;
  const { scope } = expansion;
  const value = scope.get(name);
  const empty = plain(value ?? "") === "";
  const simple = !part.prefix && (!part.index || name === "BASH_SOURCE");
  const array = part.index?.text === "@" && !part.prefix && !operation && scope.variables.get(`${name}[@]`);
  if (array) return array;
  if (simple && !operation) return variable(name, scope);
  if (simple && operation?.type === "Remove") {
    expansion.list(operation.operand);
    if (empty) return variable(name, scope);
    if (operation.operator.startsWith("%") && operation.operand.value === "/") return (value ?? "").replace(/\/$/, "");
  }
  if (!simple || operation?.type !== "Default") {
    expansion.substitute(part);
    return UNKNOWN;
  }
  expansion.list(operation.operand);
  const missing = operation.operator.startsWith(":") ? empty : value === undefined;
  const kind = operation.operator.at(-1);
  if (kind === "+") return missing ? emptyMark(name) : expandText(operation.operand, expansion);
  if (!missing) {
    if (!isKnown(value ?? "")) expansion.substitute(operation.operand);
    if (kind !== "-" && !empty) scope.assumeSet(name);
    return asIfSet(variable(name, scope));
  }
  // `${X:?}` stops the shell, so whatever runs after it has a value that rtk did not see.
  const fallback = kind === "?" ? UNKNOWN : expandText(operation.operand, expansion);
  if (kind !== "-") scope.variables.set(name, fallback);
  return fallback || emptyMark(name);
}
