import { hasAny, lastValue, readArguments } from "../flags.ts";
import { argvOf, valued } from "../launchers.ts";
import type { Invocation } from "../line.ts";
import { plain } from "../marks.ts";

/** What a package manager is asked to run. */
export interface ScriptRequest {
  /** Patterns, in which `*` stands for any text. */
  names: string[];
  args: string[];
  folder?: string | undefined;
  /** Patterns of the names or folders of the workspace's packages that it runs in. */
  packages?: string[];
  /** If no script has the name, it is a program's. */
  mayBeProgram?: boolean;
}

const OPTIONS = [...valued("prefix C, dir, cwd, working-dir, filter F, loglevel, scope"), "workspaces", "recursive r"];
/** A script of such a name runs only after `run`. */
const SUBCOMMANDS =
  /^(add|remove|rm|update|up|upgrade|link|unlink|why|list|ls|info|init|create|publish|pack|audit|outdated|config|prune|require|help)$/;
/** package.json has this one under `prisma`. */
export const PRISMA_SEED = "prisma.seed";
export const INSTALL_SCRIPTS = ["install", "prepare"];

export function requestOf(invocation: Invocation): ScriptRequest | undefined {
  const { program } = invocation;
  const args = argvOf(invocation).slice(1);
  switch (program) {
    case "npm":
    case "pnpm":
    case "yarn":
    case "bun":
    case "composer":
      return managerRequest(program, args);
    case "deno":
    case "node":
      return args[0] === (program === "deno" ? "task" : "--run")
        ? { names: args.slice(1, 2), args: args.slice(2) }
        : undefined;
    case "run-s":
    case "run-p":
    case "npm-run-all":
      return { names: args.filter((arg) => !arg.startsWith("-")).map(plain), args: [] };
    case "prisma":
      return args.join(" ").startsWith("db seed") ? { names: [PRISMA_SEED], args: [] } : undefined;
    case "turbo":
    case "lerna": {
      const read = readArguments(args, { options: OPTIONS });
      const packages = read.options.get("filter") ?? read.options.get("scope") ?? ["*"];
      return hasAny(read, "dry", "dry-run") ? undefined : { names: read.operands, args: [], packages };
    }
    default:
      return undefined;
  }
}

function managerRequest(program: string, args: readonly string[]): ScriptRequest | undefined {
  const isNpm = program === "npm";
  // npm takes its options from anywhere before `--`. The others hand all that follows the name to the script.
  const syntax = { options: isNpm ? ["workspace w=", ...OPTIONS] : OPTIONS, inOrder: !isNpm };
  const read = readArguments(args, syntax);
  let { operands } = read;
  const skip = (count: number): void => {
    const rest = isNpm
      ? { options: [], operands: operands.slice(count) }
      : readArguments(operands.slice(count), syntax);
    for (const [name, values] of rest.options) read.options.set(name, values);
    operands = rest.operands;
  };
  const packages: string[] = [];
  if (operands[0] === "workspace") {
    packages.push(operands[1] ?? "");
    skip(2);
  }
  const isRun = /^run(-script)?$/.test(operands[0] ?? "");
  if (isRun) skip(1);
  if (hasAny(read, "help", "h", "version", "v", "dry-run")) return undefined;
  packages.push(...(read.options.get("filter") ?? []), ...(read.options.get("workspace") ?? []));
  if (packages.length === 0 && hasAny(read, "workspaces", "ws", "recursive")) packages.push("*");
  const folder = ["prefix", "dir", "cwd", "working-dir"].flatMap((option) => lastValue(read, option) ?? [])[0];
  const place = { folder, ...(packages.length > 0 && { packages }) };

  const [name = isRun ? "" : "install", ...rest] = operands;
  if (!isRun && /^(install|i|ci)$/.test(name)) {
    const runsScripts =
      rest.every((arg) => arg.startsWith("-")) && !args.includes("--ignore-scripts") && (!isNpm || operands.length > 0);
    return runsScripts ? { ...place, names: INSTALL_SCRIPTS, args: [] } : undefined;
  }
  const isSubcommand = isNpm
    ? !/^(t|test|start|stop|restart)$/.test(name)
    : SUBCOMMANDS.test(name) || (program === "bun" && /^(test|build)$/.test(name));
  if (name === "" || (!isRun && isSubcommand)) return undefined;
  const mayBeProgram = !isNpm && program !== "composer" && !/[./]/.test(name);
  return {
    ...place,
    names: [name === "t" && !isRun ? "test" : plain(name)],
    args: rest.slice(rest[0] === "--" ? 1 : 0),
    mayBeProgram,
  };
}
