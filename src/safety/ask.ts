import { byteSafeArgv } from "../run/spawn.ts";
import { type Bytes, toText } from "../system/byte-paths.ts";

export interface Question {
  cwd: Bytes;
  env?: Record<string, string | undefined>;
  /** Text, or a descriptor to read from. */
  input?: Bytes | number | undefined;
  /** A descriptor that takes the output in place of `Reply.output`. */
  outputTo?: number | undefined;
}

export interface Reply {
  ok: boolean;
  output: Bytes;
  error: string;
}

/** Runs a helper program that rtk itself has chosen, and waits for its output. */
export function ask(argv: readonly Bytes[], { cwd, env = process.env, input, outputTo }: Question): Reply {
  const decodable = [cwd, ...argv].every((word) => !toText(word).includes("\uFFFD"));
  const entering = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', cwd, ...argv];
  const command = decodable ? argv.map(toText) : byteSafeArgv(entering.map((word) => Buffer.from(word, "latin1")));
  const { success, stdout, stderr } = Bun.spawnSync(command, {
    cwd: decodable ? toText(cwd) : "/",
    env,
    stdin: typeof input === "string" ? Buffer.from(input, "latin1") : (input ?? "ignore"),
    stdout: outputTo ?? "pipe",
    stderr: "pipe",
  });
  return {
    ok: success,
    output: outputTo === undefined ? (stdout?.toString("latin1") ?? "") : "",
    error: stderr.toString().trim(),
  };
}

/** The items of output in which each one ends with `end`. */
export const itemsOf = (output: Bytes, end = "\0"): Bytes[] => output.split(end).slice(0, -1);
