import { dlopen, type Library } from "bun:ffi";

// Bun has no call for a real pipe. Its own "pipe" is a socket, which cannot be opened as /dev/stderr, and to which
// Node prints nothing in Codex's sandbox.

const SYMBOLS = {
  pipe: { args: ["ptr"], returns: "int" },
  poll: { args: ["ptr", "u32", "int"], returns: "int" },
  sigaction: { args: ["int", "ptr", "ptr"], returns: "int" },
  getpgid: { args: ["int"], returns: "int" },
  strsignal: { args: ["int"], returns: "cstring" },
  setrlimit: { args: ["int", "ptr"], returns: "int" },
} as const;

export const READABLE = 1;
export const WRITABLE = 4;
const RLIMIT_CORE = 4;
const SIG_IGN = 1n;

const libc = openLibc();

/** Without it, commands run uncompacted. musl's loader answers to glibc's name too. */
function openLibc(): Library<typeof SYMBOLS>["symbols"] | undefined {
  try {
    return dlopen(process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6", SYMBOLS).symbols;
  } catch {
    // Windows has no such library, and under a tight `ulimit -v` Bun cannot call one.
    return undefined;
  }
}

export interface Pipe {
  read: number;
  write: number;
}

export function openPipe(): Pipe | undefined {
  const ends = new Int32Array(2);
  return libc?.pipe(ends) === 0 ? { read: ends[0] ?? -1, write: ends[1] ?? -1 } : undefined;
}

/** Waits until some of the descriptors are ready or closed, and says which. A signal ends the wait early. */
export function poll(fds: readonly number[], events: number, timeoutMs: number): boolean[] {
  if (!libc) return fds.map(() => true);
  // struct pollfd { int fd; short events; short revents; }
  const list = Int32Array.from(fds.flatMap((fd) => [fd, events]));
  libc.poll(list, fds.length, timeoutMs);
  return fds.map((_, index) => (list[index * 2 + 1] ?? 0) >>> 16 !== 0);
}

/** Room for any platform's `struct sigaction`. The handler comes first in all of them, and zero is the default. */
const signalAction = (): BigUint64Array => new BigUint64Array(32);

export function isIgnored(signal: number): boolean {
  const action = signalAction();
  return libc?.sigaction(signal, null, action) === 0 && action[0] === SIG_IGN;
}

/** Lets a signal end this process quietly: no crash report from Bun, and no core file over the child's. */
export function restoreDefault(signal: number): void {
  libc?.setrlimit(RLIMIT_CORE, new BigUint64Array(2));
  libc?.sigaction(signal, signalAction(), null);
}

/** The process group of a process; 0 stands for this one. */
export const groupOf = (pid: number): number | undefined => libc?.getpgid(pid);

/** Such as "Segmentation fault". */
export const describeSignal = (signal: number): string => String(libc?.strsignal(signal) ?? `Signal ${signal}`);
