import { delimiter, isAbsolute } from "node:path";
import { type Bytes, ifReachable, toText } from "./byte-paths.ts";
import { OutOfTime } from "./deadline.ts";
import { throughShell } from "./exec.ts";
import { isWithin } from "./folders.ts";
import { isTooWide, projectRoot, realFolder } from "./project.ts";

export interface HelperOptions {
  cwd: Bytes;
  env?: Record<string, string | undefined>;
  /** Text, or a descriptor to read from. */
  input?: Bytes | number | undefined;
  /** A descriptor that takes the output in place of `HelperResult.output`. */
  outputTo?: number | undefined;
  /** Past this the program is killed, and an `OutOfTime` is thrown. */
  timeoutMs: number;
}

export interface HelperResult {
  ok: boolean;
  status: number | null;
  output: Bytes;
  error: string;
}

/** Runs a helper program that rtk itself has chosen, and waits for its output. */
export function runHelper(
  argv: readonly Bytes[],
  { cwd, env = process.env, input, outputTo, timeoutMs }: HelperOptions,
): HelperResult {
  if (timeoutMs <= 0) throw new OutOfTime(`there was no time left to run ${argv[0]}`);
  const decodable = [cwd, ...argv].every((word) => !toText(word).includes("\uFFFD"));
  const asBytes = (word: Bytes): Buffer => Buffer.from(word, "latin1");
  const command = decodable ? argv.map(toText) : throughShell([cwd, ...argv].map(asBytes), { enters: true });
  const { success, exitCode, stdout, stderr, exitedDueToTimeout } = Bun.spawnSync(command, {
    cwd: decodable ? toText(cwd) : "/",
    env: { ...env, PATH: pathOutsideProject(toText(cwd)) },
    stdin: typeof input === "string" ? Buffer.from(input, "latin1") : (input ?? "ignore"),
    stdout: outputTo ?? "pipe",
    stderr: "pipe",
    ...(timeoutMs < Infinity && { timeout: Math.ceil(timeoutMs), killSignal: "SIGKILL" }),
  });
  if (exitedDueToTimeout) throw new OutOfTime(`${argv[0]} took more than ${Math.round(timeoutMs / 1000)} seconds`);
  return {
    ok: success,
    status: exitCode,
    output: outputTo === undefined ? (stdout?.toString("latin1") ?? "") : "",
    error: stderr.toString().trim(),
  };
}

const searchPaths = new Map<string, string>();

/** The hook runs before any approval, so the PATH must not lead to a program that the project has brought along. */
function pathOutsideProject(cwd: string): string {
  return searchPaths.getOrInsertComputed(cwd, () => {
    const starts = new Set([cwd, ifReachable(() => process.cwd()) ?? cwd]);
    const projects = [...starts].map((folder) => projectRoot(folder)).filter((root) => !isTooWide(root));
    const isOutside = (folder: string): boolean => !projects.some((root) => isWithin(realFolder(folder), root));
    const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
    return folders.filter(isOutside).join(delimiter) || "/usr/bin";
  });
}

/** The items of output in which each one ends with `end`. */
export const itemsOf = (output: Bytes, end = "\0"): Bytes[] => output.split(end).slice(0, -1);
