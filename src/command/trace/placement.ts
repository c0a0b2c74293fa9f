import type * as Ast from "unbash";
import type { Command, FilePlace, Invocation, Line } from "../line.ts";
import { valuesOf } from "../line.ts";
import { toWord } from "../words.ts";

/** What the syntax around a command says about it. */
export interface Placement extends Pick<Command, "reachesModel" | "upstream" | "background" | "nested" | "pipeline"> {
  /** It stands in the line itself, and not in code that a command is given. */
  typed: boolean;
  /** It is listed as a command, but does not run here: a function's body where it is defined. */
  dormant: boolean;
  /** What follows runs only if it succeeds. */
  tested: boolean;
  parent: Invocation | undefined;
  remote: boolean;
  /** It is part of a script, a package script or a recipe. */
  inScript: boolean;
  /** Where it stands. With `code`, that is where this code starts, and the parser's offsets tell the rest. */
  source: { origin: FilePlace; code?: string } | undefined;
}

export const TOP_LEVEL: Placement = {
  reachesModel: true,
  upstream: [],
  background: false,
  nested: false,
  pipeline: undefined,
  typed: true,
  dormant: false,
  tested: false,
  parent: undefined,
  remote: false,
  inScript: false,
  source: undefined,
};

const DECLARATIONS = new Set(["export", "declare", "typeset", "local", "readonly", "unset"]);

export function toCommand(
  node: Ast.Command,
  { reachesModel, upstream, background, nested, pipeline }: Placement,
): Command {
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  return {
    start: node.pos,
    end: node.end,
    words: node.name ? [node.name, ...node.args].map(toWord) : [],
    assigned: assignments.map(({ name }) => name),
    prefix: assignments.map(toWord),
    reachesModel: reachesModel && keepOutput(node.redirects),
    pipeline,
    upstream,
    background,
    nested,
    invocations: [],
  };
}

/** Adds a typed command to the line, with the variables and aliases that it sets. */
export function listCommand(command: Command, line: Line): void {
  const [name, ...args] = valuesOf(command);
  const named = (): string[] => args.map((arg) => arg.replace(/\+?=.*/s, ""));
  for (const variable of name === undefined ? command.assigned : DECLARATIONS.has(name) ? named() : [])
    line.variables.add(variable);
  if (name === "alias") for (const alias of named()) line.defined.add(alias);
  line.commands.push(command);
}

export function pipelineOf(node: Ast.PipelineNode | Ast.AndOr, after?: Ast.LogicalOperator): Command["pipeline"] {
  const prefixes = node.type === "Pipeline" ? node.prefixes : [];
  const negated = prefixes.some(({ type }) => type === "Negation");
  return { start: node.pos, negated, timed: prefixes.some(({ type }) => type !== "Negation"), after };
}

/** Whether these redirections leave stdout alone and send stderr at most to stdout or /dev/null. */
export function keepOutput(redirects: readonly Ast.Redirection[]): boolean {
  return redirects.every((redirect) => {
    if (redirect.type !== "Redirect") return true;
    const fd = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : redirect.descriptor;
    if (redirect.operator === "<") return fd === undefined || fd === 0;
    return fd === 2 && redirect.target?.value === (redirect.operator === ">&" ? "1" : "/dev/null");
  });
}
