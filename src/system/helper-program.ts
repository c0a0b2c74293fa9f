import { type Bytes, toText } from "./byte-paths.ts";
import { throughShell } from "./exec.ts";

export interface HelperOptions {
  cwd: Bytes;
  env?: Record<string, string | undefined>;
  /** Text, or a descriptor to read from. */
  input?: Bytes | number | undefined;
  /** A descriptor that takes the output in place of `HelperResult.output`. */
  outputTo?: number | undefined;
  /** Past this it is killed, and an `OutOfTime` is thrown. */
  timeoutMs?: number | undefined;
}

export interface HelperResult {
  ok: boolean;
  output: Bytes;
  error: string;
}

export class OutOfTime extends Error {}

/** Runs a helper program that rtk itself has chosen, and waits for its output. */
export function runHelper(
  argv: readonly Bytes[],
  { cwd, env = process.env, input, outputTo, timeoutMs }: HelperOptions,
): HelperResult {
  const decodable = [cwd, ...argv].every((word) => !toText(word).includes("\uFFFD"));
  const asBytes = (word: Bytes): Buffer => Buffer.from(word, "latin1");
  const command = decodable ? argv.map(toText) : throughShell([cwd, ...argv].map(asBytes), { enters: true });
  const { success, stdout, stderr, exitedDueToTimeout } = Bun.spawnSync(command, {
    cwd: decodable ? toText(cwd) : "/",
    env,
    stdin: typeof input === "string" ? Buffer.from(input, "latin1") : (input ?? "ignore"),
    stdout: outputTo ?? "pipe",
    stderr: "pipe",
    ...(timeoutMs && { timeout: timeoutMs }),
  });
  if (exitedDueToTimeout) throw new OutOfTime(`${argv[0]} took more than ${(timeoutMs ?? 0) / 1000} seconds`);
  return {
    ok: success,
    output: outputTo === undefined ? (stdout?.toString("latin1") ?? "") : "",
    error: stderr.toString().trim(),
  };
}

/** The items of output in which each one ends with `end`. */
export const itemsOf = (output: Bytes, end = "\0"): Bytes[] => output.split(end).slice(0, -1);
