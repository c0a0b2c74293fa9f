import { codeOf } from "../system/errors.ts";
import { byteSafeArgv } from "../system/helper-program.ts";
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

export type Child = Bun.Subprocess;
export type Descriptor = number | "inherit" | "ignore";

export const ignoredSignals = (): NodeJS.Signals[] =>
  INHERITABLE.filter(([, number]) => isIgnored(number)).map(([signal]) => signal);

/** Starts a program with exactly this argv and this process's environment. */
export function startChild(argv: readonly string[], stdio: Descriptor[], ignored: readonly NodeJS.Signals[]): Child {
  const [name = "", ...args] = argv;
  const options = { stdio: stdio as ["inherit", number, number] };
  const file = fileOnOddPath(name) ?? name;
  try {
    const throughShell = throughShellIfNeeded([file, ...args], ignored);
    return throughShell ? Bun.spawn(throughShell, options) : Bun.spawn([file, ...args], { ...options, argv0: name });
  } catch (error) {
    if (codeOf(error) !== "ENOEXEC") throw startError(name, error);
    // A shell runs an executable file without a #! line as a script of its own.
    return Bun.spawn(["bash", "-c", 'exec "$@"', "bash", file, ...args], options);
  }
}

/** Bun can neither pass bytes that are not UTF-8 nor keep a signal ignored, as under `nohup`. A shell's `exec` can. */
function throughShellIfNeeded(argv: readonly string[], ignored: readonly NodeJS.Signals[]): string[] | undefined {
  const bytes = undecodableArguments(argv);
  if (!bytes && ignored.length === 0) return undefined;
  const traps = ignored.map((signal) => `trap '' ${signal.slice(3)};`).join("");
  return bytes ? byteSafeArgv(bytes, traps) : ["/bin/sh", "-c", `${traps}exec "$@"`, "sh", ...argv];
}

export const hasEnded = (child: Child): boolean => child.exitCode !== null || child.signalCode !== null;

function signalOf({ signalCode }: Child): number | undefined {
  return typeof signalCode === "string"
    ? process.getBuiltinModule("node:os").constants.signals[signalCode]
    : (signalCode ?? undefined);
}

/** The status that a shell would report. */
export const statusOf = (child: Child): number => child.exitCode ?? 128 + (signalOf(child) ?? 0);

/** Bash reports these without the command's text, or not at all. It also stops a loop only for a real SIGINT. */
const UNNAMED_ENDS: readonly Child["signalCode"][] = ["SIGINT", "SIGPIPE", "SIGTERM"];

/** Ends this process as the child ended: by the same signal, or with the same status. */
export function exitLike(child: Child, argv: readonly string[]): never {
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
