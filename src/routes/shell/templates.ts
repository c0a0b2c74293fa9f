import type { ShellFunctions } from "../../policy/shell-functions.ts";
import { filled } from "../../system/template.ts";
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
