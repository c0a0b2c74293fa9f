import type * as Ast from "unbash";
import { parse } from "unbash";
import { isBehind, MAX_LAUNCHERS, readArgv } from "../launchers.ts";
import { type Command, type Invocation, type Line, originAt, type Span } from "../line.ts";
import { UNKNOWN } from "../marks.ts";
import { substitutionsIn } from "../words.ts";
import { assumeChecked, assumeNumbers, mayFail, operandsOf } from "./assumptions.ts";
import { traceCase, traceFor, traceIf, traceWhile } from "./branches.ts";
import { traceCommand } from "./command.ts";
import type { Expansion } from "./expand.ts";
import type { Lookahead } from "./lookahead.ts";
import { pastKnownTests, quiet } from "./outcomes.ts";
import { wouldStallParser } from "./parser-limits.ts";
import type { Placement } from "./placement.ts";
import { keepOutput, listCommand, pipelineOf, TOP_LEVEL, toCommand } from "./placement.ts";
import { traceRedirections } from "./redirections.ts";
import type { Scope } from "./scope.ts";
import { resolvePath } from "./scope.ts";

type Node = Ast.Statement | Ast.CompoundList | Ast.PipelineNode | Ast.AndOr;

/** What flows through a pipe, and the command that wrote it. */
export interface Stream {
  text: string;
  from?: Invocation | undefined;
}

/** A program's start, before its launchers are read. */
export type Start = Pick<Invocation, "words" | "spans" | "writes" | "command">;

const UNKNOWN_STREAM: Stream = { text: UNKNOWN };

export const MAX_NESTING = 40;
/** Roughly in characters handled. Only a line that multiplies its own text gets near it. */
const MAX_WORK = 5_000_000;
const WORK_PER_COMMAND = 20;
const WORK_PER_PARSED_CHARACTER = 4;
/** Past this, a loop's body is traced once more, with its variable unknown. */
const MAX_UNROLLING_WORK = 100_000;

/** Follows the shell's control flow. Every branch of the line is taken, and every `cd` is assumed to succeed. */
export class Tracer {
  readonly activeFunctions = new Set<string>();
  /** The code of the current shell's traps. */
  traps: { code: string; source: Placement["source"] }[] = [];
  /** Where each function of a script was defined. */
  readonly definitions = new Map<Node, Placement["source"]>();
  private depth = 0;
  private work = 0;
  private placement = TOP_LEVEL;
  /** A command in a loop or a function is met many times, but stands in the line once. */
  private readonly commands = new Map<Node, Command>();
  /** After `exec >file`, nothing is known about where output goes. */
  private rerouted = false;

  constructor(
    readonly line: Line,
    readonly lookahead?: Lookahead,
  ) {}

  get mayUnroll(): boolean {
    return this.work < MAX_UNROLLING_WORK;
  }

  /** Works something out only in a script, where branches that cannot run are skipped. */
  inScript<Result>(scope: Scope, step: (expansion: Expansion) => Result): Result | undefined {
    return this.placement.inScript ? step(quiet(this.expansion(scope))) : undefined;
  }

  hasLeft({ leftBy }: Scope): boolean {
    return this.placement.inScript && leftBy !== undefined;
  }

  run(scope: Scope): void {
    this.shell(this.line.text, scope);
  }

  /** Traces something in a changed placement. */
  within<Result>(changes: Partial<Placement>, step: () => Result): Result {
    const outer = this.placement;
    this.placement = { ...outer, ...changes };
    const result = step();
    this.placement = outer;
    return result;
  }

  /** One shell process, from its first command to its traps. */
  shell(code: string, scope: Scope, input: Stream = UNKNOWN_STREAM): Stream {
    const outer = this.traps;
    this.traps = [];
    // A shell that reads its code from its input has used that up.
    const output = this.code(code, scope, code.endsWith(input.text) ? UNKNOWN_STREAM : input);
    for (const trap of this.traps) {
      scope.leftBy = undefined;
      this.within({ typed: false, source: trap.source }, () => this.code(trap.code, scope));
    }
    this.traps = outer;
    return output;
  }

  /** bash runs the complete lines before a syntax error, so whatever parsed counts. */
  code(code: string, scope: Scope, input: Stream = UNKNOWN_STREAM): Stream {
    this.spend(code.length * WORK_PER_PARSED_CHARACTER);
    if (wouldStallParser(code)) throw new RangeError("too deep for the parser");
    return this.script(parse(code), scope, input);
  }

  visit(node: Node, scope: Scope, input: Stream): Stream {
    this.spend(WORK_PER_COMMAND + scope.variables.size + scope.functions.size + scope.cwd.length / 10);
    switch (node.type) {
      case "Command":
        return traceCommand(node, this, scope, input);
      case "Statement": {
        const background = this.placement.background || node.background === true;
        return this.within({ background, pipeline: pipelineOf(node.command) }, () =>
          this.visit(node.command, node.background ? scope.subshell() : scope, input),
        );
      }
      case "CompoundList":
        return this.sequence(node.commands, scope, input);
      case "BraceGroup":
      case "Subshell":
        return this.inCompound(() => this.group(node, scope, input));
      case "Pipeline":
        return this.pipeline(node, scope, input);
      case "AndOr":
        return this.andOr(node, scope, input);
      default:
        this.inCompound(() => this.compound(node, scope, input));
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
        const placement = { reachesModel: false, upstream: [], nested: true };
        output = this.within(placement, () => this.nested(() => this.script(script, scope.subshell(), UNKNOWN_STREAM)));
      }
      return output.text;
    };
    const list = (syntax: unknown): void => void this.within({ dormant: true }, () => substitute(syntax));
    return { scope, substitute, list, nested: (step) => this.nested(step), spend: (work) => this.spend(work) };
  }

  spanOf({ pos: start, end, text }: Ast.CommandArgument): Span | undefined {
    return this.placement.typed && this.line.text.slice(start, end) === text ? { start, end } : undefined;
  }

  commandOf(node: Ast.Command): Command {
    const known = this.commands.get(node);
    if (known) return known;
    const command = toCommand(node, this.placement);
    if (this.placement.typed) {
      this.rerouted ||= node.name?.value === "exec" && !keepOutput(node.redirects);
      listCommand(command, this.line);
    }
    command.reachesModel &&= !this.rerouted;
    this.commands.set(node, command);
    return command;
  }

  record({ words, ...start }: Start, scope: Scope, input: Stream): Invocation {
    const call = readArgv(words);
    if (call.launchers.length === MAX_LAUNCHERS) throw new RangeError("too many launchers");
    this.spend(words.reduce((sum, word) => sum + word.length + 1, words.length * call.launchers.length));
    const { parent, dormant, source } = this.placement;
    const remote = this.placement.remote || isBehind(call, "remote");
    const cwd = remote ? UNKNOWN : call.folders.reduce(resolvePath, scope.cwd);
    const invocation: Invocation = { ...call, ...start, cwd, input: input.text, fedBy: input.from, parent, remote };
    if (dormant) return invocation;
    if (this.lookahead) {
      const origin = source && originAt(source.origin, source.code ?? "", start.command?.start ?? 0);
      invocation.surroundings = this.lookahead.surroundingsOf(invocation, scope, {
        origin,
        isInScript: this.placement.inScript,
      });
    }
    this.line.invocations.push(invocation);
    if (words.length > 0 && start.command !== parent?.command) start.command?.invocations.push(invocation);
    return invocation;
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK) throw new RangeError("too much work");
  }

  private script({ commands, errors }: Ast.ParsedScript, scope: Scope, input: Stream): Stream {
    if (errors?.length && this.placement.typed) this.line.problem = "syntax";
    return this.sequence(commands, scope, input);
  }

  private pipeline({ commands: stages }: Ast.Pipeline, scope: Scope, input: Stream): Stream {
    return stages.reduce((stream, stage, index) => {
      // Only a last stage is ever compacted, so only it is told what feeds it.
      const placement =
        index === stages.length - 1
          ? { upstream: stages.slice(0, -1).map((earlier) => this.commands.get(earlier)) }
          : { upstream: [undefined].slice(0, index), reachesModel: false };
      return this.within(placement, () => this.visit(stage, stages.length > 1 ? scope.subshell() : scope, stream));
    }, input);
  }

  private sequence(statements: readonly Ast.Statement[], scope: Scope, input: Stream): Stream {
    const outputs = this.outputsOf(statements, scope, input);
    return (outputs.length === 1 && outputs[0]) || UNKNOWN_STREAM;
  }

  private outputsOf(statements: readonly Ast.Statement[], scope: Scope, input: Stream): Stream[] {
    return statements.flatMap((statement) => (this.hasLeft(scope) ? [] : this.visit(statement, scope, input)));
  }

  private inCompound<Result>(step: () => Result): Result {
    return this.within({ upstream: [], pipeline: undefined }, () => this.nested(step));
  }

  private group(node: Ast.BraceGroup | Ast.Subshell, scope: Scope, input: Stream): Stream {
    const own = node.type === "BraceGroup" ? scope : scope.subshell();
    return {
      text: this.outputsOf(node.body.commands, own, input)
        .map(({ text }) => text)
        .join(""),
    };
  }

  /** What follows `&&` is expected to run, though it may leave a variable empty; what follows `||` may or may not. */
  private andOr(node: Ast.AndOr, scope: Scope, input: Stream): Stream {
    const start = this.inScript(scope, (expansion) => pastKnownTests(node, expansion).start) ?? 0;
    const [commands, operators] = [node.commands.slice(start), node.operators.slice(start)];
    let output = UNKNOWN_STREAM;
    const { leftBy } = scope;
    let branch = scope;
    let stoppedEarly: Scope | undefined;
    for (const [index, command] of commands.entries()) {
      if (operators[index - 1] === "||" && branch === scope) {
        branch = scope.subshell();
        if (stoppedEarly) branch.markOptionalSince(stoppedEarly);
      }
      const tested = this.placement.tested || operators[index] === "&&";
      output = this.within({ pipeline: pipelineOf(command, operators[index - 1]), tested }, () =>
        this.visit(command, branch, input),
      );
      if (operators[index] === "&&" && mayFail(command)) stoppedEarly ??= scope.subshell();
    }
    if (branch !== scope) scope.join([Object.assign(scope.subshell(), { leftBy: scope.leftBy }), branch]);
    else if (stoppedEarly && !this.placement.tested) scope.markOptionalSince(stoppedEarly);
    if (stoppedEarly) scope.leftBy = leftBy;
    // As in `$(cd "$(dirname "$0")" && pwd)`, by which a script finds its folder.
    return output.from?.program === "pwd" && operators.join() === "&&" ? output : UNKNOWN_STREAM;
  }

  private compound(
    node: Exclude<Ast.CommandNode, Ast.Command | Ast.BraceGroup | Ast.Subshell>,
    scope: Scope,
    input: Stream,
  ): void {
    const expansion = this.expansion(scope);
    switch (node.type) {
      case "Redirected": {
        const { writes, stdin, save } = traceRedirections(node.redirects, this, scope, input);
        this.record({ words: [], spans: [], writes, command: undefined }, scope, stdin);
        const reachesModel = this.placement.reachesModel && keepOutput(node.redirects);
        save(this.within({ reachesModel }, () => this.visit(node.command, scope, stdin)));
        break;
      }
      case "Function":
        if (this.placement.typed) {
          this.line.defined.add(node.name.value);
          this.within({ reachesModel: false, nested: true, dormant: true }, () =>
            this.visit(node.body, scope.subshell(), input),
          );
        }
        if (this.placement.inScript) this.definitions.set(node.body, this.placement.source);
        scope.functions.set(node.name.value, node.body);
        break;
      case "Coproc":
        this.within({ reachesModel: false, background: true }, () => this.visit(node.body, scope.subshell(), input));
        break;
      case "If":
        traceIf(node, this, scope, input);
        break;
      case "While":
        traceWhile(node, this, scope, input);
        break;
      case "Case":
        traceCase(node, this, scope, input);
        break;
      case "For":
      case "Select":
        if (this.placement.typed) this.line.variables.add(node.name.value);
        traceFor(node, this, scope, input);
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
    }
  }
}
