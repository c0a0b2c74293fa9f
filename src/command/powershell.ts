import type { Script } from "./script.ts";

const CMDLET =
  /^(add|clear|convertfrom|convertto|copy|export|foreach|format|get|import|invoke|measure|move|new|out|remove|rename|select|set|sort|start|stop|tee|test|where|write)-[a-z]+$/i;
const SPECIAL_VARIABLE = /\$env:\w|>\s?\$null\b|\$LASTEXITCODE\b/i;

/** The parser takes most PowerShell for bash without an error, so it is told by its cmdlets and variables. */
export function looksLikePowerShell(text: string, script: Script): boolean {
  return SPECIAL_VARIABLE.test(text) || script.commands.some(({ words }) => CMDLET.test(words[0]?.text ?? ""));
}
