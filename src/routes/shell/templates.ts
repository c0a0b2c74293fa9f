import type { ShellFunctions } from "../../policy/shell-functions.ts";
import functions from "./functions.sh" with { type: "text" };
import loader from "./loader.sh" with { type: "text" };
import ownName from "./own-name.sh" with { type: "text" };

// `rtk` is the quoted path of this program.

export const loaderLine = (rtk: string): string => filled(loader, { RTK: rtk });

/** Shell code with a no-op in place of the loader line, as any release wrote it. */
export const withoutLoader = (code: string): string =>
  code.replace(/\{ \[ -n "\$\{BASH_VERSION-\}.{0,9000}? shell-functions .{0,200}?\} \|\| :/g, ":");

export const ownNameDefinition = (rtk: string): string => filled(ownName, { RTK: rtk });

export const functionDefinitions = (rtk: string, { wrapped, showingLogs, called, timed }: ShellFunctions): string =>
  filled(functions, {
    RTK: rtk,
    WRAPPED: wrapped.join(" "),
    LOGS: showingLogs.join(" "),
    CALLED: called.join(" "),
    TIMED: timed ? "yes" : "",
  });

/** A template without its comments, and with each `@NAME@` replaced by shell code. */
function filled(template: string, values: Record<string, string>): string {
  const code = template.replace(/^ *#.*\n/gm, "").trim();
  return code.replace(/@([A-Z]+)@/g, (_, name: string) => values[name] ?? "");
}
