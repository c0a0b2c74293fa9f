import { posix } from "node:path";
import { readArguments } from "../flags.ts";
import { isKnown, listingIn, plain, TEMPORARY_PATH, UNKNOWN, WILDCARD } from "../marks.ts";
import type { Scope } from "./scope.ts";

const DECLARES = new Set(["export", "declare", "typeset", "local", "readonly"]);
const LEAVES = new Set(["exit", "return", "break", "continue"]);
const READS = new Set(["read", "mapfile", "readarray", "getopts", "let"]);

/** Applies what a builtin does to the shell's folder and variables. */
export function applyBuiltin([first = "", ...args]: readonly string[], scope: Scope, input = UNKNOWN): void {
  const name = plain(first);
  const operands = args.filter((arg) => !/^-./.test(arg));
  if (name === "cd" || name === "pushd") changeFolder(operands[0], scope);
  else if (name === "popd") scope.cwd = UNKNOWN;
  else if (name === "source" || name === ".") forgetVariables(scope);
  else if (name === "unset") for (const variable of operands) scope.variables.set(variable, undefined);
  else if (name === "shift") shift(args[0] ?? "1", scope);
  else if (LEAVES.has(name)) scope.leftBy = name;
  else if (name === "set") set(args, scope);
  else if (name === "printf" && args[0] === "-v") scope.variables.set(args[1] ?? "", UNKNOWN);
  else if (READS.has(name)) {
    const value = listingIn(input) ?? UNKNOWN;
    for (const word of operands) scope.variables.set(word.replace(/\W.*/s, ""), value);
  } else if (DECLARES.has(name)) {
    for (const operand of operands) {
      const [, variable = "", value] = /^(\w*)(?:=(.*))?/s.exec(operand) ?? [];
      if (value !== undefined) scope.variables.set(variable, value);
      // As in `export $(cat .env)`.
      else if (!isKnown(operand)) forgetVariables(scope);
      if (name === "export" || args.includes("-x")) scope.exported.add(variable);
    }
  }
}

/** After code that rtk cannot see, no variable is known to be empty. */
export function forgetVariables(scope: Scope): void {
  scope.unsetIsUnknown = true;
  for (const name of scope.variables.keys()) scope.assumeSet(name);
}

function changeFolder(operand: string | undefined, scope: Scope): void {
  const variable = operand === undefined ? "HOME" : "OLDPWD";
  scope.changeFolder(operand === undefined || operand === "-" ? (scope.get(variable) ?? UNKNOWN) : operand);
}

function shift(count: string, scope: Scope): void {
  const { parameters } = scope;
  // An unknown word may be any number of words, so some of them may remain.
  const isExact = isKnown(count) && parameters.slice(0, Number(count)).every((word) => word !== UNKNOWN);
  scope.parameters = isExact || parameters.length === 0 ? parameters.slice(Number(count)) : [UNKNOWN];
}

function set(args: readonly string[], scope: Scope): void {
  const end = args.length - readArguments(args, { options: ["option o="], inOrder: true }).operands.length;
  scope.unsetIsUnknown ||= args.slice(0, end).some((option) => /^(-\w*[ua]\w*|nounset|allexport)$/.test(option));
  if (end < args.length && !args[end]?.startsWith("+")) scope.parameters = args.slice(end);
}

/** What a command prints, for the few whose words tell. */
export function outputOf([first = "", ...args]: readonly string[], input: string, scope: Scope): string {
  const name = plain(first);
  if (name === "pwd") return scope.cwd;
  if (name === "echo") return echoed(args);
  const path = args.findLast((arg) => !arg.startsWith("-")) ?? UNKNOWN;
  if (name === "dirname" && isKnown(path) && plain(path) !== "") return posix.dirname(path);
  if ((name === "realpath" || name === "readlink") && path === scope.get("0")) return path;
  if (name === "mktemp") return TEMPORARY_PATH;
  if (name === "ls" && args.every((arg) => /^-[aA1]+$/.test(arg))) return `${WILDCARD}*`;
  if ((name === "cat" && args.length === 0) || name === "tee") return input;
  if (name !== "printf") return UNKNOWN;
  const [format = "", ...values] = args;
  const text = format.replaceAll("\\n", "\n").replaceAll("\\0", "\0");
  if (!text.includes("%")) return text;
  return /^[^%]*%s[^%]*$/.test(text) ? values.map((value) => text.replace("%s", () => value)).join("") : UNKNOWN;
}

function echoed(args: readonly string[]): string {
  const text = `${args.slice(args.findIndex((arg) => !/^-[neE]+$/.test(arg))).join(" ")}\n`;
  return /^-n?en?$/.test(args[0] ?? "") ? text.replaceAll("\\n", "\n") : text;
}
