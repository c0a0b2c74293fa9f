import type * as Ast from "unbash";
import { baseName } from "../wrappers.ts";
import { assumeChecked } from "./assumptions.ts";
import { applyBuiltin, forgetVariables, outputOf } from "./builtins.ts";
import { type Expansion, expandHereDocument, expandText, expandWord } from "./expand.ts";
import { launchesOf } from "./launchers.ts";
import { isKnown, plain, UNKNOWN } from "./marks.ts";
import type { Scope } from "./scope.ts";
import type { Run } from "./trace.ts";
import type { Stream, Tracer } from "./tracer.ts";

/** Traces one simple command, and gives what it prints. */
export function traceCommand(node: Ast.Command, tracer: Tracer, scope: Scope, input: Stream): Stream {
  const expansion = tracer.expansion(scope);
  const run: Run = { argv: [], cwd: scope.cwd, writes: [], spans: [] };
  for (const word of node.name ? [node.name, ...node.args] : []) {
    const fields =
      word.type === "Word" ? expandWord(word, expansion) : [`${word.name}=${assignedValue(word, expansion)}`];
    for (const field of fields) {
      run.argv.push(field);
      run.spans.push(fields.length === 1 ? tracer.spanOf(word) : undefined);
    }
  }
  const { writes, stdin } = traceRedirections(node.redirects, expansion, input);
  run.writes = writes;

  // A prefix holds for this command alone, and not for the expansion of its own words.
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const own = node.name && assignments.length > 0 ? scope.subshell() : scope;
  for (const assignment of assignments) {
    own.variables.set(assignment.name, assignedValue(assignment, tracer.expansion(own)));
    if (own !== scope) own.exported.add(assignment.name);
  }
  const name = plain(run.argv[0] ?? "");
  if (name === "[" || name === "test") {
    assumeChecked(
      node.args.map((word) => word.text),
      scope,
    );
  }
  const body = scope.functions.get(name);
  if (!body || tracer.activeFunctions.has(name)) return execute(run, tracer, { shell: scope, own }, stdin);

  tracer.record({ ...run, argv: [], spans: [] });
  const { parameters } = own;
  own.parameters = run.argv.slice(1);
  tracer.activeFunctions.add(name);
  const output = tracer.visit(body, own, stdin);
  tracer.activeFunctions.delete(name);
  own.parameters = parameters;
  return output;
}

export function traceRedirections(
  redirections: readonly Ast.Redirection[],
  expansion: Expansion,
  input: Stream,
): { writes: string[]; stdin: Stream } {
  const writes: string[] = [];
  let stdin = input;
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") stdin = { text: expandHereDocument(redirection, expansion) };
    else if (redirection.target) {
      const target = expandText(redirection.target, expansion);
      if (redirection.operator.includes(">")) writes.push(target);
      else stdin = { text: redirection.type === "HereString" ? target : UNKNOWN };
    }
  }
  return { writes, stdin };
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
function execute(run: Run, tracer: Tracer, { shell, own }: { shell: Scope; own: Scope }, stdin: Stream): Stream {
  const { argv } = tracer.record(run);
  const name = baseName(plain(argv[0] ?? ""));
  if (name === "eval") {
    const code = argv.slice(1).join(" ");
    if (!isKnown(code)) forgetVariables(shell);
    return tracer.nested(() => tracer.code(code, own));
  }
  if (name === "trap") tracer.traps.push(argv[argv[1] === "--" ? 2 : 1] ?? "");
  applyBuiltin(argv, shell);

  let output: Stream = { text: outputOf(argv, stdin.text, own), from: run };
  for (const launch of launchesOf(argv, stdin.text)) {
    const launched = tracer.nested(() => {
      if (launch.kind === "code") return tracer.shell(launch.code, own.childShell(launch.parameters));
      const child = own.subshell();
      applyBuiltin(["export", ...(launch.assignments ?? [])], child);
      if (launch.folder) child.changeFolder(launch.folder);
      const isTail = name !== "find" && name !== "xargs";
      const spans = isTail ? run.spans.slice(argv.length - launch.argv.length) : [];
      const listedBy = name === "xargs" ? stdin.from : run.listedBy;
      const inner: Run = { argv: launch.argv, cwd: child.cwd, writes: [], spans, listedBy };
      const sameShell = name === "command" || name === "builtin";
      return execute(inner, tracer, { shell: sameShell ? shell : child, own: child }, stdin);
    });
    if (name !== "find") output = launched;
  }
  return output;
}
