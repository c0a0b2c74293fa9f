import { posix } from "node:path";
import { ancestors } from "../../system/folders.ts";
import { matchesWildcards } from "../../system/wildcards.ts";
import { hasAny, lastValue, readArguments } from "../flags.ts";
import { argvOf, valued } from "../launchers.ts";
import { type Invocation, originAt, type Surroundings } from "../line.ts";
import { isKnown, plain, WILDCARD } from "../marks.ts";
import type { Script } from "../trace/lookahead.ts";
import { resolvePath } from "../trace/scope.ts";
import type { LineFiles } from "./files.ts";

/** What a package manager is asked to run. */
interface ScriptRequest {
  /** Patterns, in which `*` stands for any text. */
  names: string[];
  args: string[];
  folder?: string | undefined;
  /** Patterns of the names or folders of the workspace's packages that it runs in. */
  packages?: string[];
  /** If no script has the name, it is a program's. */
  mayBeProgram?: boolean;
}

interface Manifest {
  path: string;
  text: string;
  name: unknown;
  scripts: Record<string, unknown>;
  workspaces: unknown;
}

const MANIFESTS: Record<string, string[]> = { composer: ["composer.json"], deno: ["deno.json", "package.json"] };
const OPTIONS = [...valued("prefix C, dir, cwd, working-dir, filter F, loglevel, scope"), "workspaces", "recursive r"];
/** A script of such a name runs only after `run`. */
const SUBCOMMANDS =
  /^(add|remove|rm|update|up|upgrade|link|unlink|why|list|ls|info|init|create|publish|pack|audit|outdated|config|prune|require|help)$/;
const INSTALL_SCRIPTS = ["install", "prepare"];
/** After a script that cannot be read, as in `pnpm with-env node seed.js`, one of these is likely to be run by it. */
const LIKELY_PROGRAM = /^(node|tsx|ts-node|bun|npx|python3?|bash|sh|psql|prisma|drizzle-kit)$/;

/** The scripts of package.json, composer.json and deno.json that a command runs, with their `pre` and `post` scripts. */
export function packageScripts(invocation: Invocation, { folder: start }: Surroundings, files: LineFiles): Script[] {
  const request = requestOf(invocation);
  if (!request) return [];
  const folder = resolvePath(start, request.folder ?? ".");
  const names = MANIFESTS[invocation.program] ?? ["package.json"];
  const manifests = isKnown(folder) ? manifestsFor(request, folder, names, files) : [];
  const scripts = manifests.flatMap((manifest) => scriptsIn(manifest, request));
  if (scripts.length > 0 || !request.mayBeProgram) return scripts;
  const words = LIKELY_PROGRAM.test(request.args[0] ?? "") ? request.args : [...request.names, ...request.args];
  const home = request.packages && manifests[0] ? posix.dirname(manifests[0].path) : folder;
  return [{ code: '"$@"', origin: undefined, folder: home, parameters: words }];
}

function requestOf(invocation: Invocation): ScriptRequest | undefined {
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
    case "concurrently":
      return {
        names: args.flatMap((arg) => /^(?:p?npm|yarn|bun)(?::| run | )(\S+)/.exec(plain(arg))?.[1] ?? []),
        args: [],
      };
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

function manifestsFor(
  { packages }: ScriptRequest,
  folder: string,
  names: readonly string[],
  files: LineFiles,
): Manifest[] {
  for (const root of ancestors(folder)) {
    const [manifest] = names.flatMap((name) => readManifest(posix.join(root, name), files) ?? []);
    if (manifest && !packages) return [manifest];
    const patterns = packages ? workspacePatterns(root, manifest, files) : [];
    if (patterns.length === 0) continue;
    const paths = patterns.flatMap((pattern) =>
      files.pathsOf(posix.join(root, pattern.replace(/\*+/g, `${WILDCARD}*`), "package.json")),
    );
    return paths
      .flatMap((path) => readManifest(path, files) ?? [])
      .filter((each) => packages?.some((wanted) => isPackage(each, wanted, root)));
  }
  return [];
}

function workspacePatterns(root: string, manifest: Manifest | undefined, files: LineFiles): string[] {
  const listed =
    /^packages:.*\n((?:[ \t#-].*\n?|\n)*)/m.exec(files.textOf(`${root}/pnpm-workspace.yaml`) ?? "")?.[1] ?? "";
  const inManifest = [Object(manifest?.workspaces).packages ?? manifest?.workspaces].flat();
  return [...[...listed.matchAll(/^\s*- +["']?([^"'\s]+)/gm)].map(([, pattern]) => pattern), ...inManifest].filter(
    (pattern) => typeof pattern === "string",
  );
}

function isPackage({ name, path }: Manifest, wanted: string, root: string): boolean {
  const pattern = plain(wanted).replace(/^\.\.\.\^?|\^?\.\.\.$/g, "");
  return (
    [String(name), String(name).replace(/^@.*\//, "")].some((each) => matchesWildcards(pattern, each)) ||
    matchesWildcards(posix.join(root, pattern, "package.json"), path)
  );
}

function readManifest(path: string, files: LineFiles): Manifest | undefined {
  const text = files.textOf(path);
  if (text === undefined) return undefined;
  try {
    const { name, scripts, tasks, workspaces } = JSON.parse(text);
    return { path, text, name, workspaces, scripts: Object(scripts ?? tasks) };
  } catch {
    // The package manager would refuse it too.
    return { path, text, name: undefined, workspaces: undefined, scripts: {} };
  }
}

function scriptsIn({ path, text, scripts }: Manifest, { names, args }: ScriptRequest): Script[] {
  const matching = names.flatMap((name) =>
    name.includes("*") ? Object.keys(scripts).filter((each) => matchesWildcards(name, each)) : name,
  );
  return matching
    .filter((name) => Object.hasOwn(scripts, name) || INSTALL_SCRIPTS.includes(name))
    .flatMap((name) =>
      [`pre${name}`, name, `post${name}`].flatMap((each): Script[] => {
        const commands = [scripts[each]].flat().filter((command) => typeof command === "string");
        if (commands.length === 0) return [];
        const parameters = each === name ? args : [];
        // Composer writes `@php` for a program, and `@name` for another script.
        const code = commands
          .map((command) => command.replace(/^@(php|composer) /, "$1 ").replace(/^@/, "composer run "))
          .join("; ");
        const offset = text.indexOf(JSON.stringify(each), text.search(/"(scripts|tasks)"\s*:/));
        const origin = originAt({ file: path, line: 1 }, text, Math.max(0, offset));
        return [
          { code: parameters.length > 0 ? `${code} "$@"` : code, origin, folder: posix.dirname(path), parameters },
        ];
      }),
    );
}
