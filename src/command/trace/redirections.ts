import type * as Ast from "unbash";
import { UNKNOWN } from "../marks.ts";
import { expandHereDocument, expandText } from "./expand.ts";
import { resolvePath, type Scope } from "./scope.ts";
import type { Stream, Tracer } from "./tracer.ts";

export interface Redirections {
  writes: string[];
  stdin: Stream;
  /** Notes what the command prints as the content of the file that takes it, and hands it on. */
  save(output: Stream): Stream;
}

export function traceRedirections(
  nodes: readonly Ast.Redirection[],
  tracer: Tracer,
  scope: Scope,
  input: Stream,
): Redirections {
  const { lookahead } = tracer;
  const expansion = tracer.expansion(scope);
  const writes: string[] = [];
  let stdin = input;
  let stdout: { path: string; appends: boolean } | undefined;
  for (const node of nodes) {
    if (node.type === "HereDoc") stdin = { text: expandHereDocument(node, expansion) };
    else if (node.target) {
      const target = expandText(node.target, expansion);
      if (node.operator === ">&" && /^(\d+|-)$/.test(target)) continue;
      if (node.type === "HereString") stdin = { text: target };
      else if (!node.operator.includes(">"))
        stdin = { text: lookahead?.contentOf(resolvePath(scope.cwd, target)) ?? UNKNOWN };
      else {
        writes.push(target);
        const takesOutput =
          !node.descriptor || (node.descriptor.type === "FileDescriptor" && node.descriptor.value === 1);
        if (lookahead && takesOutput)
          stdout = { path: resolvePath(scope.cwd, target), appends: node.operator.endsWith(">>") };
      }
    }
  }
  const save = (output: Stream): Stream => {
    if (stdout) lookahead?.noteWrite(stdout.path, output.text, stdout.appends);
    return output;
  };
  return { writes, stdin, save };
}
