import { posix } from "node:path";
import { ancestors } from "../../system/folders.ts";
import { matchesWildcards } from "../../system/wildcards.ts";
import { type Invocation, originAt, type Surroundings } from "../line.ts";
import { isKnown, plain, WILDCARD } from "../marks.ts";
import type { Script } from "../trace/lookahead.ts";
import { resolvePath } from "../trace/scope.ts";
import type { LineFiles } from "./files.ts";
import { INSTALL_SCRIPTS, PRISMA_SEED, requestOf, type ScriptRequest } from "./package-request.ts";

interface Manifest {
  path: string;
  text: string;
  name: unknown;
  scripts: Record<string, unknown>;
  workspaces: unknown;
}

const MANIFESTS: Record<string, string[]> = { composer: ["composer.json"], deno: ["deno.json", "package.json"] };
/** After a script that cannot be read, as in `pnpm with-env node seed.js`, one of these is likely to be run by it. */
const LIKELY_PROGRAM = /^(node|tsx|ts-node|bun|npx|python3?|bash|sh|psql|prisma|drizzle-kit)$/;

/** The scripts of package.json, composer.json and deno.json that a command runs, with their `pre` and `post` scripts. */
export function packageScripts(invocation: Invocation, { folder: start }: Surroundings, files: LineFiles): Script[] {
  if (invocation.program === "concurrently") {
    const commands = invocation.args.map((arg) => arg.replace(/^(p?npm|yarn|bun):/, "$1 run "));
    return commands.map((code) => ({ code, origin: undefined, folder: start, parameters: [] }));
  }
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
    const { name, scripts, tasks, workspaces, prisma } = JSON.parse(text);
    return { path, text, name, workspaces, scripts: { ...(scripts ?? tasks), [PRISMA_SEED]: prisma?.seed } };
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
