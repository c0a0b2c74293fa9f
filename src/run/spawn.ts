import { codeOf, messageOf } from "../system/errors.ts";
import { byteSafeArgv } from "../system/helper-program.ts";
import { undecodableArguments } from "./inherited.ts";
import { isIgnored, restoreDefault } from "./libc.ts";

const FORWARDED: readonly NodeJS.Signals[] = [
  "SIGHUP",
  "SIGINT",
  "SIGQUIT",
  "SIGTERM",
  "SIGUSR1",
  "SIGUSR2",
  "SIGALRM",
];

/** Signals that `nohup` and background jobs ignore. Their numbers are the same everywhere. */
const INHERITABLE: readonly [NodeJS.Signals, number][] = [
  ["SIGHUP", 1],
  ["SIGINT", 2],
  ["SIGQUIT", 3],
  ["SIGTERM", 15],
];

export type Child = Bun.Subprocess;
export type Descriptor = number | "inherit" | "ignore";

/** The program could not be started. `status` is what a shell would end with. */
export class StartError extends Error {
  constructor(
    message: string,
    readonly status: 126 | 127,
  ) {
    super(message);
  }
}

/** Starts a program with exactly this argv and this process's environment, and passes signals on to it. */
export function startChild(argv: readonly string[], stdio: Descriptor[], onSignal: () => void): Child {
  const ignored = INHERITABLE.filter(([, number]) => isIgnored(number)).map(([signal]) => signal);
  let child: Child | undefined;
  for (const signal of FORWARDED.filter((name) => !ignored.includes(name))) {
    process.on(signal, () => {
      child?.kill(signal);
      onSignal();
    });
  }
  const spawn = (command: readonly string[]): Child =>
    Bun.spawn([...command], { stdio: stdio as ["inherit", number, number] });
  try {
    child = spawn(throughShellIfNeeded(argv, ignored));
  } catch (error) {
    const code = codeOf(error);
    if (code === "ENOENT") throw new StartError(`${argv[0]}: command not found`, 127);
    if (code !== "ENOEXEC")
      throw new StartError(`${argv[0]}: ${code === "EACCES" ? "Permission denied" : messageOf(error)}`, 126);
    // A shell runs an executable file without a #! line as a script of its own.
    child = spawn(["bash", "-c", 'exec "$@"', "bash", ...argv]);
  }
  return child;
}

/** Bun can neither pass bytes that are not UTF-8 nor keep a signal ignored, as under `nohup`. A shell's `exec` can. */
function throughShellIfNeeded(argv: readonly string[], ignored: readonly NodeJS.Signals[]): readonly string[] {
  const bytes = undecodableArguments(argv);
  if (!bytes && ignored.length === 0) return argv;
  const traps = ignored.map((signal) => `trap '' ${signal.slice(3)};`).join("");
  return bytes ? byteSafeArgv(bytes, traps) : ["/bin/sh", "-c", `${traps}exec "$@"`, "rtk", ...argv];
}

export const hasEnded = (child: Child): boolean => child.exitCode !== null || child.signalCode !== null;

function signalOf({ signalCode }: Child): number | undefined {
  return typeof signalCode === "string"
    ? process.getBuiltinModule("node:os").constants.signals[signalCode]
    : (signalCode ?? undefined);
}

/** The status that a shell would report. */
export const statusOf = (child: Child): number => child.exitCode ?? 128 + (signalOf(child) ?? 0);

/** Ends this process as the child ended: by the same signal, or with the same status. */
export function exitLike(child: Child): never {
  const signal = signalOf(child);
  if (signal) {
    restoreDefault(signal);
    process.kill(process.pid, signal);
  }
  process.exit(statusOf(child));
}
