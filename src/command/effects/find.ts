import { plain } from "../marks.ts";

/** A `find` line, as GNU find, BSD find and bfs read it. */
export interface Find {
  kind: "find";
  /** Those that stand before the start folders. */
  options: string[];
  roots: string[];
  /** No action is left among the plain words, even where find would read it as an option's value. */
  expression: (string | FindAction)[];
}

export interface FindAction {
  name: string;
  does: "print" | "write" | "delete" | "run";
  /** What `-exec` and its like run, without the `;` or `+` that ends it. */
  command: string[];
  /** The program's status, or the user's answer, decides whether the action is true. */
  isTest: boolean;
}

const OPTION = /^-([HLPEXdsx]+|O\d|D|-)$/;
const RUNS = /^-(exec|ok)(dir)?$/;
/** Every other action, with the number of its arguments. */
const ACTIONS = new Map<string, [FindAction["does"], number]>([
  ["-delete", ["delete", 0]],
  ["-rm", ["delete", 0]],
  ["-print", ["print", 0]],
  ["-print0", ["print", 0]],
  ["-printx", ["print", 0]],
  ["-ls", ["print", 0]],
  ["-printf", ["print", 1]],
  ["-fprint", ["write", 1]],
  ["-fprint0", ["write", 1]],
  ["-fls", ["write", 1]],
  ["-fprintf", ["write", 2]],
]);

export function readFind(args: readonly string[]): Find {
  let at = 0;
  while (OPTION.test(args[at] ?? "")) at += args[at] === "-D" ? 2 : 1;
  const options = args.slice(0, at);
  while (at < args.length && !/^(-.|[(!]$)/s.test(args[at] ?? "")) at++;
  const named = args.slice(options.length, at);
  const roots = named.length > 0 || args.includes("-files0-from") ? named : ["."];
  return { kind: "find", options, roots, expression: expressionOf(args.slice(at)) };
}

function expressionOf(args: readonly string[]): Find["expression"] {
  const parts: Find["expression"] = [];
  for (let at = 0; at < args.length; at++) {
    const name = plain(args[at] ?? "");
    const [does, values = 0] = ACTIONS.get(name) ?? [];
    if (RUNS.test(name)) {
      const start = ++at;
      while (at < args.length && args[at] !== ";" && !(args[at] === "+" && args[at - 1] === "{}")) at++;
      parts.push({ name, does: "run", command: args.slice(start, at), isTest: args[at] === ";" });
    } else parts.push(does ? { name, does, command: [], isTest: false } : name);
    at += values;
  }
  return parts;
}

export const actionsOf = ({ expression }: Find): FindAction[] => expression.filter((part) => typeof part !== "string");

/** `-execdir` and `-okdir` run their program in the folder of each match. */
export const runsBesideMatch = ({ name }: FindAction): boolean => name.endsWith("dir");
