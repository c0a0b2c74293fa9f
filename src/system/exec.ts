import exec from "./exec.sh" with { type: "text" };
import { filled } from "./template.ts";

interface ExecOptions {
  shell?: string;
  /** The program starts with these ignored. */
  ignored?: readonly NodeJS.Signals[];
  /** The first word is a folder to enter, and the program follows it. */
  enters?: boolean;
}

/** An argv that starts a program through a shell's `exec`. Words given as bytes arrive as those, UTF-8 or not. */
export function throughShell(
  words: readonly string[] | readonly Buffer[],
  { shell = "/bin/sh", ignored = [], enters }: ExecOptions = {},
): string[] {
  const code = filled(exec, {
    IGNORED: ignored.map((signal) => signal.slice("SIG".length)).join(" "),
    ESCAPED: typeof words[0] === "string" ? "" : "yes",
    ENTERS: enters ? "yes" : "",
  });
  const texts = words.map((word) => (typeof word === "string" ? word : escaped(word)));
  return [shell, "-c", code, shell.replace("/bin/", ""), ...texts];
}

const escaped = (bytes: Buffer): string =>
  bytes.toString("latin1").replace(/[^\w./]/g, (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
