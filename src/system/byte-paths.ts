import { basename, dirname, isAbsolute, join } from "node:path";
import { codeOf } from "./errors.ts";
import type { Stats } from "./fs.ts";
import { lstatSync, readdirSync, realpathSync } from "./fs.ts";

/** A file name need not be UTF-8, so backups hold names and arguments as one character per byte. */
export type Bytes = string;

export const toBytes = (text: string): Bytes => Buffer.from(text).toString("latin1");

export const toText = (bytes: Bytes): string => Buffer.from(bytes, "latin1").toString();

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The bytes that C's backslash escapes stand for. */
export const unescaped = (text: Bytes): Bytes =>
  text.replace(/\\(?:([0-7]{1,3})|x([\da-f]{1,2})|(.))/gis, (_, octal?: string, hex?: string, char = "") =>
    char ? (ESCAPES[char] ?? char) : String.fromCharCode(Number.parseInt(octal ?? hex ?? "", octal ? 8 : 16)),
  );

/** A path as node:fs takes it. */
export const onDisk = (path: Bytes): string | Buffer => (/[\x80-\xff]/.test(path) ? Buffer.from(path, "latin1") : path);

export const namesIn = (folder: Bytes): Bytes[] => readdirSync(onDisk(folder), "latin1");

/** What a command meets as well, so that it cannot destroy anything there. */
const OUT_OF_REACH = new Set(["ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM", "ENAMETOOLONG"]);

export function ifReachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (OUT_OF_REACH.has(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

export const statsOf = (path: Bytes): Stats | undefined =>
  ifReachable(() => lstatSync(onDisk(path), { throwIfNoEntry: false }));

/** No system takes a longer one. */
const LONGEST_PATH = 4095;

/** Where a path leads, as the kernel sees it: `link/..` is not shortened first. */
export function follow(cwd: Bytes, path: Bytes): Bytes | undefined {
  if (path.length > LONGEST_PATH) return undefined;
  const whole = isAbsolute(path) ? path : `${cwd}/${path}`;
  const [, before, after] = /^(.*?)\/\.\.(?:\/+(.*))?$/s.exec(whole) ?? [];
  if (before === undefined) return ifReachable(() => realpathSync(onDisk(whole), "latin1"));
  const folder = follow("/", `${before}/`);
  return folder && follow(dirname(folder), after ?? "");
}

/** Where an absolute path leads or would lead: links are followed as far as it exists. */
export function followExisting(path: Bytes): Bytes {
  const parent = dirname(path);
  return follow("/", path) ?? (parent === path ? path : join(followExisting(parent), basename(path)));
}

/** The absolute path of what an operand names. A final link is followed only before a slash. */
export function locate(cwd: Bytes, operand: Bytes): Bytes | undefined {
  if (operand === "") return undefined;
  if (/\/$|(^|\/)\.\.?$/.test(operand)) return follow(cwd, operand);
  const folder = follow(cwd, dirname(operand));
  return folder && join(folder, basename(operand));
}

export const currentFolder = (): Bytes =>
  process.cwd().includes("\uFFFD") ? realpathSync("/proc/self/cwd", "latin1") : toBytes(process.cwd());
