import { existsSync, fstatSync, readdirSync, readFileSync, readlinkSync } from "../system/fs.ts";

/** What the runtime opens for itself on Linux. */
const RUNTIME_FILE = /^(anon_inode:|\/proc\/|\/sys\/|\/dev\/u?random$|\/memfd:)/;

/** The descriptors above 2 that the caller left open, such as those of `<(...)` or make's job server. */
export function inheritedDescriptors(): number[] {
  const listed = existsSync("/dev/fd") ? readdirSync("/dev/fd").map(Number) : [];
  return listed.filter((fd) => {
    try {
      if (fd <= 2) return false;
      if (process.platform === "linux") return !RUNTIME_FILE.test(readlinkSync(`/dev/fd/${fd}`));
      return fstatSync(fd).ino !== 0;
    } catch {
      // The listing's own descriptor.
      return false;
    }
  });
}

/**
 * The true bytes of these arguments of this process, if some of them are not UTF-8: Bun hands those over with
 * U+FFFD in their place. Only Linux allows such file names, and only there can the bytes be read back.
 */
export function undecodableArguments(argv: readonly string[]): Buffer[] | undefined {
  if (process.platform !== "linux" || !argv.some((arg) => arg.includes("\uFFFD"))) return undefined;
  const all = readFileSync("/proc/self/cmdline", "latin1").split("\0");
  const unused = all.map((arg) => Buffer.from(arg, "latin1")).filter((bytes) => bytes.toString().includes("\uFFFD"));
  return argv.map((arg) => (arg.includes("\uFFFD") && unused.shift()) || Buffer.from(arg));
}
