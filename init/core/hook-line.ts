import { PROJECT_FLAG } from "../../protocols/agents.ts";
import { quote } from "../../src/system/quote.ts";
import type { InstallTarget } from "./installer.ts";

export interface HookLineSpec {
  /** The name in `rtk hook <agent>`. */
  agent: string;
  /** The shell that runs the agent's hooks on Windows. Without it, that is Git's bash. */
  onWindows?: "powershell";
  /** With rtk gone, the answer is `{}` and not empty. */
  neverEmpty?: boolean;
}

type HookTarget = Pick<InstallTarget, "rtk" | "fallback" | "project" | "windows">;

/** A project's files are read on every platform, and there PowerShell's syntax would make sh block each command. */
export const usesPowerShell = ({ windows, project }: HookTarget): boolean => windows === true && !project;

/** The command that an agent's settings hold. A failing hook may block every command, so this one never fails. */
export function hookLine(spec: HookLineSpec, target: HookTarget): string {
  if (!spec.onWindows) return shLine(spec, target);
  if (usesPowerShell(target)) return powerShellLine(spec, target);
  const fitsBoth = target.project && !spec.neverEmpty;
  return fitsBoth ? lineForBothShells(spec.agent) : shLine(spec, target);
}

/** sh ends at `exit`. PowerShell sets the trap first, which silences its errors: no `exec`, and perhaps no rtk. */
const lineForBothShells = (agent: string): string =>
  `exec 2>/dev/null; rtk hook ${agent} ${PROJECT_FLAG}; exit 0; trap { continue }`;

function shLine({ agent, neverEmpty }: HookLineSpec, target: HookTarget): string {
  const call = (program: string): string => `${quote(program)} ${hookArguments(agent, target)}`;
  const calls = programsOf(target).map((program) => `${call(program)} 2>/dev/null`);
  return [...calls, neverEmpty ? "echo {}" : "true"].join(" || ");
}

/** Keeps to Windows PowerShell 5.1, which has no `||`, and has no double quotes, which its command line drops. */
export function powerShellLine({ agent, neverEmpty }: HookLineSpec, target: HookTarget): string {
  const attempts = programsOf(target).reduceRight(
    (otherwise, program) => {
      const literal = `'${program.replace(/['\u2018-\u201B]/g, "$&$&")}'`;
      return `try { & ${literal} ${hookArguments(agent, target)} } catch { ${otherwise} }`;
    },
    neverEmpty ? "'{}'" : "",
  );
  return `${attempts}; exit 0`;
}

export const isPowerShellLine = (command: string): boolean => command.startsWith("try { & ");

export const programsOf = ({ rtk, fallback }: HookTarget): string[] => (fallback ? [rtk, fallback] : [rtk]);

const hookArguments = (agent: string, { project }: HookTarget): string =>
  `hook ${agent}${project ? ` ${PROJECT_FLAG}` : ""}`;

/** Whether any part of a command runs rtk's hook. */
export const callsHook = (command: string, agent: string): boolean =>
  new RegExp(String.raw`(^|[\s/\\'";&|(])rtk[\w.-]*['"]? hook ${agent}\b`).test(command);

/** One shell word. */
export const WORD = String.raw`(?:[^\s'"\\;&|<>()]|\\.|'[^']*'|"[^"]*")+`;

/** Whether a command does nothing but run rtk's hook. One that does more is the user's own. */
export function isOnlyHook(command: string, agent: string): boolean {
  const call = `${WORD} +hook ${agent}( ${PROJECT_FLAG})?( 2> ?/dev/null)?`;
  // Only the lines of a retired agent have this test, or pass on `$LASTEXITCODE`.
  const missing = String.raw`(\[ ! -x ${WORD} \]|! command -v rtk >/dev/null) \|\| `;
  const sh = String.raw`(${missing})?${call}( \|\| ${call})?( \|\| (true|:|exit 0|echo \{\}))?`;
  const powerShell = String.raw`(try \{ & ${call}(; exit \$LASTEXITCODE)? \} catch \{ )+('\{\}')?( \})+; exit 0`;
  if (command === lineForBothShells(agent)) return true;
  return callsHook(command, agent) && new RegExp(`^(${sh}|${powerShell})$`).test(command.trim());
}
