import { basename, resolve } from "node:path";
import { codeOf, messageOf } from "../system/errors.ts";
import { closeSync, existsSync, openSync, readSync, statSync } from "../system/fs.ts";
import { processAt } from "../system/processes.ts";

/** The program could not be started. `status` is what a shell would end with. */
export class StartError extends Error {
  constructor(
    message: string,
    readonly status: 126 | 127,
    /** There is no program of that name. */
    readonly missing = false,
  ) {
    super(message);
  }
}

/** The file that the calling shell would run, where Bun would look elsewhere: PATH has an entry such as `~/bin` or an empty one. */
export function fileOnOddPath(name: string): string | undefined {
  const { PATH = "/", HOME = "~" } = process.env;
  const folders = PATH.split(":");
  if (name.includes("/") || folders.every((folder) => folder.startsWith("/"))) return undefined;
  for (const folder of folders) {
    const expanded = folder.replace(/^~(?=\/|$)/, () => HOME);
    const file = Bun.which(name, { PATH: resolve(expanded) });
    if (file && (expanded === folder || callingShell() === "bash")) return file;
  }
  return undefined;
}

/** The shell that started rtk, if it is still there. */
export function parentShell(): string | undefined {
  const parent = basename(processAt(process.ppid)?.argv[0] ?? "").replace(/^-/, "");
  return /^(ba|da|z|k)?sh$/.test(parent) ? parent : undefined;
}

/** A shell whose last command was rtk has made way for it, and then only SHELL is left to go by. */
const callingShell = (): string => parentShell() ?? basename(process.env.SHELL ?? "bash");

/** A failure to start `name`, in a shell's words. */
export function startError(name: string, error: unknown): StartError {
  const file = name.includes("/") ? name : (fileOnOddPath(name) ?? Bun.which(name));
  const code = codeOf(error);
  if (!file) {
    const unrunnable = process.env.PATH?.split(":").find((folder) => isFile(resolve(folder, name)));
    if (unrunnable) return new StartError(`${resolve(unrunnable, name)}: Permission denied`, 126);
    return new StartError(`${name}: command not found`, 127, true);
  }
  if (!existsSync(file)) return new StartError(`${name}: No such file or directory`, 127);
  if (!isFile(file)) return new StartError(`${name}: Is a directory`, 126);
  if (code !== "ENOENT")
    return new StartError(`${name}: ${code === "EACCES" ? "Permission denied" : messageOf(error)}`, 126);
  const interpreter = interpreterOf(file)?.replaceAll("\r", "^M");
  const reason = interpreter ? `${interpreter}: bad interpreter: No such file or directory` : "required file not found";
  return new StartError(`${name}: cannot execute: ${reason}`, 127);
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

function interpreterOf(file: string): string | undefined {
  try {
    const fd = openSync(file, "r");
    const start = Buffer.alloc(256);
    const size = readSync(fd, start);
    closeSync(fd);
    return /^#![ \t]*([^ \t\n]+)/.exec(start.toString("utf8", 0, size))?.[1];
  } catch {
    return undefined;
  }
}
