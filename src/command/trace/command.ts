import type * as Ast from "unbash";
import { childrenOf } from "../children.ts";
import { effectOf } from "../effects.ts";
import { argvOf } from "../launchers.ts";
import type { Invocation } from "../line.ts";
import { isKnown, plain, UNKNOWN } from "../marks.ts";
import { assumeChecked } from "./assumptions.ts";
import { applyBuiltin, forgetVariables, outputOf } from "./builtins.ts";
import { BREAK, type Expansion, expandText, expandWord } from "./expand.ts";
import type { Script } from "./lookahead.ts";
import { quiet } from "./outcomes.ts";
import type { Placement } from "./placement.ts";
import { traceRedirections } from "./redirections.ts";
import type { Scope } from "./scope.ts";
import type { Start, Stream, Tracer } from "./tracer.ts";

/** Traces one simple command, and gives what it prints. */
export function traceCommand(node: Ast.Command, tracer: Tracer, scope: Scope, input: Stream): Stream {
  const expansion = tracer.expansion(scope);
  const words: string[] = [];
  const spans: Start["spans"] = [];
  for (const word of node.name ? [node.name, ...node.args] : []) {
    const fields =
      word.type === "Word" ? expandWord(word, expansion) : [`${word.name}=${assignedValue(word, expansion)}`];
    if (fields.length === 0) tracer.line.losesWord = true;
    for (const field of fields) {
      words.push(field);
      spans.push(fields.length === 1 ? tracer.spanOf(word) : undefined);
    }
  }
  const { writes, stdin, save } = traceRedirections(node.redirects, tracer, scope, input);

  // A prefix holds for this command alone, and not for the expansion of its own words.
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const own = node.name && assignments.length > 0 ? scope.subshell() : scope;
  for (const assignment of assignments) {
    own.variables.set(assignment.name, assignedValue(assignment, tracer.expansion(own)));
    if (assignment.value.type !== "Word" || assignment.index) noteArray(assignment, tracer.expansion(own));
    if (own !== scope) own.exported.add(assignment.name);
  }
  const command = tracer.commandOf(node);
  const name = plain(words[0] ?? "");
  if (name === "[" || name === "test") {
    assumeChecked(
      node.args.map((word) => word.text),
      scope,
    );
  }
  const body = scope.functions.get(name);
  if (!body || tracer.activeFunctions.has(name))
    return save(execute({ words, spans, writes, command }, tracer, { shell: scope, own }, stdin));

  tracer.record({ words: [], spans: [], writes, command }, scope, stdin);
  const { parameters } = own;
  own.parameters = words.slice(1);
  tracer.activeFunctions.add(name);
  const source = tracer.definitions.get(body);
  const output = tracer.within(source ? { source, inScript: true } : {}, () =>
    tracer.nested(() => tracer.visit(body, own, stdin)),
  );
  tracer.activeFunctions.delete(name);
  own.parameters = parameters;
  if (own.leftBy === "return") own.leftBy = undefined;
  return save(output);
}

/** An array is known only as a whole, as `"${name[@]}"` gives it, and only until it is changed. */
function noteArray({ name, value, append }: Ast.Assignment, expansion: Expansion): void {
  const elements = value.type === "Word" || append ? [] : value.elements;
  const words = elements.flatMap((word) => expandWord(word, quiet(expansion)));
  expansion.scope.variables.set(`${name}[@]`, words.join(BREAK) || UNKNOWN);
}

function assignedValue({ name, value, append, index }: Ast.Assignment, expansion: Expansion): string {
  if (value.type === "Word" && !index) {
    const before = append ? (expansion.scope.get(name) ?? "") : "";
    expansion.spend(before.length);
    return before + expandText(value, expansion);
  }
  expansion.substitute([value, index]);
  return UNKNOWN;
}

/** `shell` is what a builtin changes; `own` also has the command's `VAR=x` prefix. */
function execute(start: Start, tracer: Tracer, { shell, own }: { shell: Scope; own: Scope }, stdin: Stream): Stream {
  const invocation = tracer.record(start, own, stdin);
  const { program, remote } = invocation;
  const argv = argvOf(invocation);
  const lookahead = invocation.surroundings && tracer.lookahead;
  const origin = invocation.surroundings?.origin;
  const source = origin && { origin };
  const inside = (step: () => Stream, changes: Partial<Placement> = {}): Stream => {
    const reachesModel = start.command?.reachesModel ?? false;
    const placement = { typed: false, parent: invocation, reachesModel, upstream: [], remote, source, ...changes };
    return tracer.within(placement, () => tracer.nested(step));
  };
  if (invocation.launchers.every(({ kind }) => kind === "builtin")) {
    if (program === "eval") {
      const code = argv.slice(1).join(" ");
      if (!isKnown(code)) forgetVariables(shell);
      return inside(() => tracer.code(code, own));
    }
    if (program === "trap") tracer.traps.push({ code: argv[argv[1] === "--" ? 2 : 1] ?? "", source });
    applyBuiltin(argv, shell, stdin.text);
  }

  const assumed = outputOf(argv, stdin.text, own);
  let output: Stream = { text: lookahead?.outputOf(invocation, assumed) ?? assumed, from: invocation };
  for (const child of childrenOf(invocation, stdin.text)) {
    const scope = own.subshell();
    scope.cwd = child.kind === "command" && child.folder ? child.folder : invocation.cwd;
    applyBuiltin(["export", ...invocation.assignments], scope);
    // Another machine has variables of its own.
    const logsIn = child.kind === "code" && child.remote === true;
    scope.unsetIsUnknown ||= remote || logsIn;
    if (logsIn) scope.cwd = UNKNOWN;
    const file = child.kind === "code" && lookahead?.originOf(child.code);
    const printed =
      child.kind === "code"
        ? inside(() => tracer.shell(child.code, scope.childShell(child.parameters), stdin), {
            remote: remote || logsIn,
            ...(file && { inScript: true, source: { origin: file, code: child.code } }),
          })
        : inside(() => {
            const spans = child.isTail ? start.spans.slice(start.words.length - child.words.length) : [];
            return execute(
              { ...start, words: child.words, spans, writes: [] },
              tracer,
              { shell: scope, own: scope },
              stdin,
            );
          });
    if (effectOf(invocation).kind !== "find") output = printed;
  }
  for (const script of lookahead?.scriptsOf(invocation) ?? []) {
    const placement = { inScript: true, source: script.origin ? { origin: script.origin, code: script.code } : source };
    inside(
      () =>
        script.isSourced
          ? traceSourced(script, tracer, shell)
          : tracer.shell(script.code, shellFor(script, invocation, own), stdin),
      placement,
    );
  }
  return output;
}

function shellFor(
  { folder, parameters, variables = {} }: Script,
  { assignments, remote }: Invocation,
  outer: Scope,
): Scope {
  const scope = outer.subshell();
  const exported = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  applyBuiltin(["export", ...assignments, ...exported], scope);
  scope.cwd = folder;
  scope.isScript = true;
  scope.unsetIsUnknown ||= remote;
  return scope.childShell(parameters);
}

function traceSourced({ code, parameters }: Script, tracer: Tracer, shell: Scope): Stream {
  const outer = shell.parameters;
  if (parameters.length > 0) shell.parameters = parameters;
  const output = tracer.code(code, shell);
  shell.parameters = outer;
  if (shell.leftBy === "return") shell.leftBy = undefined;
  return output;
}
