import type * as Ast from "unbash";
import { parse } from "unbash";
import { MAX_NESTING, opensTooMuch } from "../parse.ts";
import { substitutionsIn } from "../words.ts";
import { assumeChecked, assumeNumbers, operandsOf } from "./assumptions.ts";
import { traceCommand, traceRedirections } from "./command.ts";
import { type Expansion, expandWord } from "./expand.ts";
import { UNKNOWN } from "./marks.ts";
import type { Scope } from "./scope.ts";
import type { Run, Span } from "./trace.ts";

type Node = Ast.Statement | Ast.CompoundList | Ast.PipelineNode | Ast.AndOr;

/** What flows through a pipe, and the command that wrote it. */
export interface Stream {
  text: string;
  from?: Run | undefined;
}
export const UNKNOWN_STREAM: Stream = { text: UNKNOWN };

/** Roughly in characters handled. Only a line that multiplies its own text gets near it. */
const MAX_WORK = 5_000_000;
const WORK_PER_COMMAND = 20;
const WORK_PER_PARSED_CHARACTER = 4;
/** Past this, a loop's body is traced once more, with its variable unknown. */
const MAX_UNROLLING_WORK = 100_000;

/** Follows the shell's control flow. Every branch is taken, and every `cd` is assumed to succeed. */
export class Tracer {
  readonly runs: Run[] = [];
  readonly activeFunctions = new Set<string>();
  /** The code of the current shell's traps. */
  traps: string[] = [];
  private depth = 0;
  private work = 0;
  /** Whether the offsets of the syntax at hand index the line. */
  private inLine = true;

  constructor(private readonly line: string) {}

  /** One shell process, from its first command to its traps. */
  shell(code: string, scope: Scope): Stream {
    const outer = this.traps;
    this.traps = [];
    const output = this.code(code, scope);
    for (const trap of this.traps) this.code(trap, scope);
    this.traps = outer;
    return output;
  }

  /** bash runs the complete lines before a syntax error, so whatever parsed counts. */
  code(code: string, scope: Scope): Stream {
    this.spend(code.length * WORK_PER_PARSED_CHARACTER);
    if (opensTooMuch(code)) throw new RangeError("too deep for the parser");
    const outer = this.inLine;
    this.inLine = code === this.line;
    const output = this.sequence(parse(code).commands, scope, UNKNOWN_STREAM);
    this.inLine = outer;
    return output;
  }

  visit(node: Node, scope: Scope, input: Stream): Stream {
    this.spend(WORK_PER_COMMAND + scope.variables.size + scope.functions.size + scope.cwd.length / 10);
    switch (node.type) {
      case "Command":
        return traceCommand(node, this, scope, input);
      case "Statement":
        return this.visit(node.command, node.background ? scope.subshell() : scope, input);
      case "CompoundList":
        return this.sequence(node.commands, scope, input);
      case "Pipeline":
        return node.commands.reduce(
          (stream, stage) => this.visit(stage, node.commands.length > 1 ? scope.subshell() : scope, stream),
          input,
        );
      case "AndOr":
        this.andOr(node, scope, input);
        return UNKNOWN_STREAM;
      default:
        this.nested(() => this.compound(node, scope, input));
        return UNKNOWN_STREAM;
    }
  }

  nested<Result>(step: () => Result): Result {
    if (++this.depth > MAX_NESTING) throw new RangeError("too deep");
    const result = step();
    this.depth--;
    return result;
  }

  expansion(scope: Scope): Expansion {
    const substitute = (syntax: unknown): string => {
      let output = UNKNOWN_STREAM;
      for (const script of substitutionsIn(syntax)) {
        if (!script) throw new RangeError("too deep for the parser");
        this.spend((script.end - script.pos) * WORK_PER_PARSED_CHARACTER);
        output = this.nested(() => this.sequence(script.commands, scope.subshell(), UNKNOWN_STREAM));
      }
      return output.text;
    };
    return { scope, substitute, nested: (step) => this.nested(step), spend: (work) => this.spend(work) };
  }

  spanOf({ pos: start, end, text }: Ast.CommandArgument): Span | undefined {
    return this.inLine && this.line.slice(start, end) === text ? { start, end } : undefined;
  }

  record(run: Run): Run {
    this.spend(run.argv.reduce((sum, word) => sum + word.length + 1, 0));
    this.runs.push(run);
    return run;
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK) throw new RangeError("too much work");
  }

  private sequence(statements: readonly Ast.Statement[], scope: Scope, input: Stream): Stream {
    const outputs = statements.map((statement) => this.visit(statement, scope, input));
    return (outputs.length === 1 && outputs[0]) || UNKNOWN_STREAM;
  }

  /** What follows `&&` is expected to run; what follows `||` may or may not. */
  private andOr({ commands, operators }: Ast.AndOr, scope: Scope, input: Stream): void {
    let branch = scope;
    for (const [index, command] of commands.entries()) {
      if (operators[index - 1] === "||" && branch === scope) branch = scope.subshell();
      this.visit(command, branch, input);
    }
    if (branch !== scope) scope.merge(branch);
  }

  private branches(bodies: readonly (Node | undefined)[], scope: Scope, input: Stream): void {
    const traced = bodies.map((body) => {
      const branch = scope.subshell();
      if (body) this.visit(body, branch, input);
      return branch;
    });
    for (const branch of traced) scope.merge(branch);
  }

  private compound(node: Exclude<Ast.CommandNode, Ast.Command>, scope: Scope, input: Stream): void {
    const expansion = this.expansion(scope);
    switch (node.type) {
      case "Redirected": {
        const { writes, stdin } = traceRedirections(node.redirects, expansion, input);
        this.record({ argv: [], cwd: scope.cwd, writes, spans: [] });
        this.visit(node.command, scope, stdin);
        break;
      }
      case "Function":
        scope.functions.set(node.name.value, node.body);
        break;
      case "If":
        for (const { clause } of [node, ...node.elif]) this.visit(clause, scope, input);
        this.branches([...[node, ...node.elif].map((branch) => branch.then), node.else], scope, input);
        break;
      case "While":
        this.visit(node.clause, scope, input);
        this.branches([node.body], scope, input);
        break;
      case "Case":
        expansion.substitute([node.word, node.items.map((item) => item.pattern)]);
        assumeChecked([node.word.text], scope);
        this.branches(
          node.items.map((item) => item.body),
          scope,
          input,
        );
        break;
      case "For":
      case "Select":
        this.loop(node, scope, input);
        break;
      case "ArithmeticFor":
        expansion.substitute([node.initialize, node.test, node.update]);
        assumeNumbers(node.initialize, scope);
        this.visit(node.body, scope, input);
        break;
      case "ArithmeticCommand":
        expansion.substitute(node.expression);
        assumeNumbers(node.expression, scope);
        break;
      case "TestCommand":
        expansion.substitute(node.expression);
        assumeChecked(operandsOf(node.expression), scope);
        break;
      default:
        this.visit(node.body, node.type === "BraceGroup" ? scope : scope.subshell(), input);
    }
  }

  private loop(node: Ast.For | Ast.Select, scope: Scope, input: Stream): void {
    const values = node.wordlist?.flatMap((word) => expandWord(word, this.expansion(scope))) ?? scope.parameters;
    for (const value of values.length > 0 ? values : [UNKNOWN]) {
      const unrolls = this.work < MAX_UNROLLING_WORK;
      scope.variables.set(node.name.value, unrolls ? value : UNKNOWN);
      this.visit(node.body, scope, input);
      if (!unrolls) break;
    }
  }
}
