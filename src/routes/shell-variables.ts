import type { Environment, HookContext } from "../../protocols/protocol.ts";
import { variablesAfter } from "../command/read.ts";
import { listFiles } from "../system/fs.ts";
import { withoutLoader } from "./shell/templates.ts";
import { readSourcedFile } from "./sourced-file.ts";

/** The hook's environment, without what only hooks get. A view, since a copy takes longer than the decision itself. */
export function inheritedVariables({ protocol }: HookContext): Environment {
  const hookOnly = protocol.capabilities.hookOnlyVariables ?? [];
  return new Proxy(process.env, { get: (env, name: string) => (hookOnly.includes(name) ? undefined : env[name]) });
}

/** Those, and what the session's env files add. The files are read only for a variable that would be empty otherwise. */
export function shellVariables(context: HookContext, sessionId: string | undefined): Environment {
  const inherited = inheritedVariables(context);
  let inSession: ReturnType<typeof variablesAfter> | undefined;
  const get = (_: Environment, name: string): string | undefined => {
    if (inherited[name] !== undefined || !sessionId) return inherited[name];
    inSession ??= variablesAfter(sessionCode(context, sessionId), inherited);
    return inSession(name);
  };
  return new Proxy(process.env, { get });
}

function sessionCode({ protocol }: HookContext, sessionId: string): string {
  const files = protocol.sessionFiles?.(sessionId, process.env) ?? [];
  const paths = files.flatMap(({ path, glob }) => (glob ? listFiles(path, glob) : path));
  return paths.map((path) => withoutLoader(readSourcedFile(path) ?? "")).join("\n");
}
