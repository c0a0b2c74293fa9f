import type { Line } from "./line.ts";
import { UNKNOWN } from "./marks.ts";
import type { Lookahead } from "./trace/lookahead.ts";
import { Scope, type Variables } from "./trace/scope.ts";
import { Tracer } from "./trace/tracer.ts";

export const MAX_COMMAND_LENGTH = 200_000;

const CMDLET =
  /^(add|clear|convertfrom|convertto|copy|export|foreach|format|get|import|invoke|measure|move|new|out|remove|rename|select|set|sort|start|stop|tee|test|where|write)-[a-z]+$/i;
const POWERSHELL_VARIABLE = /\$env:\w|>\s?\$null\b|\$LASTEXITCODE\b/i;

/**
 * Works out what a line would run, without running any of it. With no `environment`, no variable's value is known.
 * With no `lookahead`, nothing is read from the disk.
 */
export function readLine(text: string, cwd: string = UNKNOWN, environment?: Variables, lookahead?: Lookahead): Line {
  const line = unread(text);
  if (text.length > MAX_COMMAND_LENGTH) return { ...line, problem: "too-long" };
  const scope = new Scope(cwd, environment ?? {});
  scope.unsetIsUnknown = !environment;
  try {
    new Tracer(line, lookahead).run(scope);
  } catch {
    return { ...line, problem: "too-deep" };
  }
  if (looksLikePowerShell(line)) line.problem ??= "powershell";
  return line;
}

/** The shell's variables after some code has run in it. */
export function variablesAfter(code: string, environment: Variables): (name: string) => string | undefined {
  const scope = new Scope(UNKNOWN, environment);
  try {
    new Tracer(unread(code)).run(scope);
  } catch {
    scope.unsetIsUnknown = true;
  }
  return (name) => scope.get(name);
}

const unread = (text: string): Line => ({
  text,
  commands: [],
  invocations: [],
  defined: new Set(),
  variables: new Set(),
  problem: undefined,
});

/** The parser takes most PowerShell for bash without an error, so it is told by its cmdlets and variables. */
const looksLikePowerShell = ({ text, commands }: Line): boolean =>
  POWERSHELL_VARIABLE.test(text) || commands.some(({ words }) => CMDLET.test(words[0]?.text ?? ""));
