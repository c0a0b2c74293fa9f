import { baseName } from "../call.ts";
import { readShellOptions, SHELL } from "../children.ts";
import { hasAny } from "../flags.ts";
import { argvOf } from "../launchers.ts";
import type { Invocation, OpenedFile, Surroundings } from "../line.ts";
import { plain } from "../marks.ts";
import type { Script } from "../trace/lookahead.ts";

/** A longer one is generated, as `configure` is, and would take long to follow. */
const MAX_SCRIPT_LENGTH = 64 << 10;
const INSTALLED = /^\/(usr\/(local\/)?)?s?bin\/|^\/opt\/homebrew\/|(^|\/)(node_modules|\.?venv)\//;

/** The shell scripts that `bash FILE`, `source FILE` and `./FILE` run. */
export function shellScripts(invocation: Invocation, { open, folder }: Surroundings): Script[] {
  const { program, args } = invocation;
  const argv = argvOf(invocation);
  const scriptsIn = (files: OpenedFile[], parameters: string[], prefix = ""): Script[] =>
    files
      .filter(({ text }) => text.length <= MAX_SCRIPT_LENGTH)
      .map(({ path, text }) => ({
        code: prefix + text,
        origin: { file: path, line: 1 },
        folder,
        parameters,
        variables: { 0: path, BASH_SOURCE: path },
      }));
  if (program === "source" || program === ".") {
    return scriptsIn(open(argv[1] ?? ""), argv.slice(2)).map((script) => ({ ...script, isSourced: true }));
  }
  if (SHELL.test(program)) {
    const read = readShellOptions(args);
    const [file, ...parameters] = argv.slice(argv.length - read.operands.length);
    if (file === undefined || hasAny(read, "n", "c", "s")) return [];
    return scriptsIn(open(file), parameters, hasAny(read, "u") ? "set -u; " : "");
  }
  const files = programFiles(invocation, open).filter(({ text }) => SHELL.test(interpreterOf(text) ?? "sh"));
  return scriptsIn(files, argv.slice(1));
}

/** The program itself, if it is started by its path and is not an installed one. */
export function programFiles(invocation: Invocation, open: Surroundings["open"]): OpenedFile[] {
  const [path = ""] = argvOf(invocation);
  return path.includes("/") && !INSTALLED.test(plain(path)) ? open(path) : [];
}

/** The program that a script's `#!` line names. */
export function interpreterOf(text: string): string | undefined {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/).map(baseName);
  return words?.find((word) => !/^(env|npx|-.*|\w+=.*)$/.test(word));
}
