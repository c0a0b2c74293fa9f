import { codeOf } from "../system/errors.ts";
import { throughShell } from "../system/exec.ts";
import { undecodableArguments } from "./inherited.ts";
import { describeSignal, isIgnored, restoreDefault } from "./libc.ts";
import { fileOnOddPath, parentShell, startError } from "./lookup.ts";

/** Signals that `nohup` and background jobs ignore. Their numbers are the same everywhere. */
const INHERITABLE: readonly [NodeJS.Signals, number][] = [
  ["SIGHUP", 1],
  ["SIGINT", 2],
  ["SIGQUIT", 3],
  ["SIGTERM", 15],
];

export type ChildProcess = Bun.Subprocess;
export type Descriptor = number | "inherit" | "ignore";

export const ignoredSignals = (): NodeJS.Signals[] =>
  INHERITABLE.filter(([, number]) => isIgnored(number)).map(([signal]) => signal);

/** Starts a program with exactly this argv and this process's environment. */
export function startChild(
  argv: readonly string[],
  stdio: Descriptor[],
  ignored: readonly NodeJS.Signals[],
): ChildProcess {
  const [name = "", ...args] = argv;
  const options = { stdio: stdio as ["inherit", number, number] };
  const file = fileOnOddPath(name) ?? name;
  try {
    // Bun can neither pass bytes that are not UTF-8 nor keep a signal ignored, as under `nohup`.
    const bytes = undecodableArguments([file, ...args]);
    if (bytes || ignored.length > 0) return Bun.spawn(throughShell(bytes ?? [file, ...args], { ignored }), options);
    return Bun.spawn([file, ...args], { ...options, argv0: name });
  } catch (error) {
    if (codeOf(error) !== "ENOEXEC") throw startError(name, error);
    // A shell runs an executable file without a #! line as a script of its own.
    return Bun.spawn(throughShell([file, ...args], { shell: "bash" }), options);
  }
}

export const hasEnded = (child: ChildProcess): boolean => child.exitCode !== null || child.signalCode !== null;

function signalOf({ signalCode }: ChildProcess): number | undefined {
  return typeof signalCode === "string"
    ? process.getBuiltinModule("node:os").constants.signals[signalCode]
    : (signalCode ?? undefined);
}

/** The status that a shell would report. */
export const statusOf = (child: ChildProcess): number => child.exitCode ?? 128 + (signalOf(child) ?? 0);

/** Bash reports these without the command's text, or not at all. It also stops a loop only for a real SIGINT. */
const UNNAMED_ENDS: readonly ChildProcess["signalCode"][] = ["SIGINT", "SIGPIPE", "SIGTERM"];

/** Ends this process as the child ended: by the same signal, or with the same status. */
export function exitLike(child: ChildProcess, argv: readonly string[]): never {
  const signal = signalOf(child);
  if (signal && !UNNAMED_ENDS.includes(child.signalCode) && parentShell() === "bash") {
    // Bash would report the crash under rtk's name.
    console.error(`bash: ${child.pid} ${describeSignal(signal).padEnd(23)} ${argv.join(" ")}`);
  } else if (signal) {
    restoreDefault(signal);
    process.kill(process.pid, signal);
  }
  process.exit(statusOf(child));
}
