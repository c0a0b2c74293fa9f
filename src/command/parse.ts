import type * as Ast from "unbash";
import { parse } from "unbash";
import type { Command, ParseProblem, Script } from "./script.ts";
import { substitutionsIn, toWord } from "./words.ts";

export const MAX_COMMAND_LENGTH = 200_000;
export const MAX_NESTING = 40;
/** Well past the nesting allowed, since quoted text counts too. */
const MAX_OPEN = 500;

type Context = Pick<Command, "reachesModel" | "upstream" | "background" | "nested"> & {
  depth: number;
  pipeline?: Command["pipeline"];
};
type Node = Ast.Statement | Ast.CompoundList | Ast.PipelineNode | Ast.AndOr;

const DECLARATIONS = new Set(["export", "declare", "typeset", "local", "readonly", "unset"]);

/** Lists the simple commands of a shell line, or says why it cannot be inspected. */
export function parseScript(text: string): Script | ParseProblem {
  if (text.length > MAX_COMMAND_LENGTH) return "too-long";
  if (opensTooMuch(text)) return "too-deep";
  const walker = new Walker();
  walker.script(parse(text), { reachesModel: true, upstream: [], background: false, nested: false, depth: 0 });
  return walker.problem ?? walker.found;
}

/** The parser searches the rest of the text for the end of each open `$(`, which for thousands takes seconds. */
export function opensTooMuch(text: string): boolean {
  let open = 0;
  for (const [mark] of text.length > MAX_OPEN ? text.matchAll(/[$<>]\(|\)/g) : []) {
    open = mark === ")" ? Math.max(0, open - 1) : open + 1;
    if (open > MAX_OPEN) return true;
  }
  return false;
}

class Walker {
  readonly found: Script = { commands: [], defined: new Set(), variables: new Set() };
  problem: ParseProblem | undefined;
  /** After `exec >file`, nothing is known about where output goes. */
  private rerouted = false;

  script(script: Ast.ParsedScript | undefined, context: Context): void {
    for (const statement of script?.commands ?? []) this.visit(statement, context);
    if (!script || script.errors?.length) this.problem ??= "syntax";
  }

  private visit(node: Node, context: Context): Command | undefined {
    if (context.depth > MAX_NESTING) {
      this.problem = "too-deep";
      return undefined;
    }
    if (node.type === "Command") return this.simple(node, context);
    if (node.type === "Statement") {
      const background = context.background || node.background === true;
      this.visit(node.command, { ...context, background, pipeline: pipelineOf(node.command) });
    } else if (node.type === "CompoundList") {
      for (const child of node.commands) this.visit(child, context);
    } else if (node.type === "AndOr") {
      for (const [index, child] of node.commands.entries()) {
        this.visit(child, { ...context, pipeline: pipelineOf(child, node.operators[index - 1]) });
      }
    } else if (node.type === "Pipeline") this.pipeline(node, context);
    else this.compound(node, { ...context, upstream: [], pipeline: undefined, depth: context.depth + 1 });
    return undefined;
  }

  private pipeline(node: Ast.Pipeline, context: Context): void {
    const stages: (Command | undefined)[] = [];
    for (const stage of node.commands) {
      const last = stages.length === node.commands.length - 1;
      // Only a last stage is ever compacted, so only it is told what feeds it.
      const place = last
        ? { upstream: stages }
        : { upstream: [undefined].slice(0, stages.length), reachesModel: false };
      const command = this.visit(stage, { ...context, ...place });
      if (!last) stages.push(command);
    }
  }

  private compound(node: Exclude<Ast.CommandNode, Ast.Command>, context: Context): void {
    const visitAll = (...children: (Node | undefined)[]): void => {
      for (const child of children) if (child) this.visit(child, context);
    };
    switch (node.type) {
      case "Redirected":
        this.substitutions(node.redirects, context);
        this.visit(node.command, { ...context, reachesModel: context.reachesModel && keepOutput(node.redirects) });
        break;
      case "Function":
        this.found.defined.add(node.name.value);
        this.visit(node.body, { ...context, reachesModel: false, nested: true });
        break;
      case "Coproc":
        this.visit(node.body, { ...context, reachesModel: false, background: true });
        break;
      case "If":
        visitAll(node.clause, node.then, ...node.elif.flatMap((branch) => [branch.clause, branch.then]), node.else);
        break;
      case "While":
        visitAll(node.clause, node.body);
        break;
      case "For":
      case "Select":
        this.found.variables.add(node.name.value);
        this.substitutions(node.wordlist, context);
        visitAll(node.body);
        break;
      case "ArithmeticFor":
        this.substitutions([node.initialize, node.test, node.update], context);
        visitAll(node.body);
        break;
      case "Case":
        this.substitutions([node.word, node.items.map((item) => item.pattern)], context);
        visitAll(...node.items.map((item) => item.body));
        break;
      case "TestCommand":
      case "ArithmeticCommand":
        this.substitutions(node.expression, context);
        break;
      default:
        visitAll(node.body);
    }
  }

  private simple(node: Ast.Command, context: Context): Command {
    this.substitutions([node.prefix, node.name, node.suffix], context);
    const words = node.name ? [node.name, ...node.args].map(toWord) : [];
    const assigned = node.prefix.flatMap((item) => (item.type === "Assignment" ? [item.name] : []));
    const name = words[0]?.value;
    const namedByArguments = (): string[] => words.slice(1).map((word) => word.value.replace(/\+?=.*/s, ""));
    const set = name === undefined ? assigned : DECLARATIONS.has(name) ? namedByArguments() : [];
    for (const variable of set) this.found.variables.add(variable);
    if (name === "alias") for (const alias of namedByArguments()) this.found.defined.add(alias);
    const direct = keepOutput(node.redirects);
    if (name === "exec" && !direct) this.rerouted = true;

    const { upstream, background, nested } = context;
    const reachesModel = context.reachesModel && direct && !this.rerouted;
    const command: Command = {
      start: node.pos,
      end: node.end,
      words,
      assigned,
      prefix: node.prefix.flatMap((item) => (item.type === "Assignment" ? toWord(item) : [])),
      redirectsInput: node.redirects.some(({ operator }) => operator.startsWith("<")),
      pipeline: context.pipeline,
      reachesModel,
      upstream,
      background,
      nested,
    };
    this.found.commands.push(command);
    return command;
  }

  private substitutions(syntax: unknown, context: Context): void {
    const inner = { ...context, reachesModel: false, upstream: [], nested: true, depth: context.depth + 1 };
    for (const script of substitutionsIn(syntax)) this.script(script, inner);
  }
}

function pipelineOf(node: Node, operator?: Ast.LogicalOperator): Command["pipeline"] {
  const negated = node.type === "Pipeline" && node.prefixes.some(({ type }) => type === "Negation");
  return { start: node.pos, negated, after: operator };
}

/** Whether these redirections leave stdout alone and send stderr at most to stdout or /dev/null. */
function keepOutput(redirects: readonly Ast.Redirection[]): boolean {
  return redirects.every((redirect) => {
    if (redirect.type !== "Redirect") return true;
    const fd = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : redirect.descriptor;
    if (redirect.operator === "<") return fd === undefined || fd === 0;
    return fd === 2 && redirect.target?.value === (redirect.operator === ">&" ? "1" : "/dev/null");
  });
}
