import { readArguments } from "../../../command/flags.ts";
import { argvOf, valued } from "../../../command/launchers.ts";
import { type Invocation, parentsOf, stagesUpTo } from "../../../command/line.ts";
import { isLiveName, isTestName } from "../test-names.ts";
import { operandsOf } from "./created.ts";
import type { Condition, Scene } from "./scene.ts";

const COMPOSE = valued("file f, project-name p, env-file, profile, project-directory");

/** Whether Compose is pointed at a project or at files for tests alone. */
function isTestProject(args: readonly string[], { surroundings }: Invocation): boolean {
  const { options } = readArguments(args.slice(args.indexOf("compose") + 1), { options: COMPOSE, inOrder: true });
  const project = options.get("project-name")?.at(-1) ?? surroundings?.variable("COMPOSE_PROJECT_NAME");
  const files = options.get("file")?.map((path) => path.split("/").slice(-2).join("/"));
  return isTestName(project) || (files?.every(isTestName) ?? false);
}

/** The names after a subcommand are all of things that the line made, or of test data. */
const allThrowAway = (names: readonly string[], kind: "volume" | "container", { created }: Scene): boolean =>
  names.length > 0 && names.every((name) => created.has(kind, name) || isTestName(name));

const after = (verb: RegExp, args: readonly string[]): string[] => {
  const operands = operandsOf(args);
  const at = operands.findIndex((word) => verb.test(word));
  return at === -1 ? [] : operands.slice(at + 1);
};

export const removesLastingVolume: Condition = (_, scene, args) =>
  !allThrowAway(after(/^(rm|remove)$/, args), "volume", scene);

export const takesLastingVolumes: Condition = (invocation, scene, args) =>
  invocation.program.endsWith("compose") || args.includes("compose")
    ? !isTestProject(args, invocation)
    : !allThrowAway(after(/^(rm|remove)$/, args), "container", scene);

export const deletesOlderNamespace: Condition = (_, { created }, args) => {
  const names = after(/^delete$/, args).filter((word) => !/^(ns|namespaces?)$/.test(word));
  return names.length === 0 || !names.every((name) => created.has("namespace", name.replace(/.*\//, "")));
};

export const removesOlderRelease: Condition = (_, { created }, args) => {
  const names = after(/^(uninstall|delete|del|un)$/, args);
  return names.length === 0 || !names.every((name) => created.has("release", name));
};

/** Whether `docker rm` or `docker kill` gets a list of containers that nothing narrows to one job. */
export const takesAllContainers: Condition = (invocation, { line }, args) => {
  if (args.includes("prune")) return !args.some((arg) => /(^|=)label=/.test(arg));
  if (args.some((arg) => /^(--all|-f?af?)$/.test(arg))) return true;
  return argvOf(invocation).some((word) => {
    const listing = line.listingOf(word);
    const [lister, ...rest] = listing ? stagesUpTo(listing) : [];
    if (!lister || lister.args.includes("compose") || !lister.args.some((arg) => /^(ps|ls|list)$/.test(arg)))
      return false;
    const isFiltered = lister.args.some((arg) =>
      /(^|=)(name|label|ancestor|id|publish|expose|volume|network)=|^-q?[ln]q?$|^--la/.test(arg),
    );
    const picks = ({ program, args }: Invocation): boolean =>
      program === "head" ||
      (program.endsWith("grep") && !args.some((arg) => /^-\w*v|^exited$/i.test(arg))) ||
      (program === "awk" && /^\s*\//.test(args[0] ?? ""));
    return !isFiltered && !rest.some(picks);
  });
};

/** A container that the line has started, or one that is named for tests, holds nothing to keep. */
export function reachesThrowAwayContainer(invocation: Invocation, { created }: Scene): boolean {
  const port = /(?:^| )(?:-[pP]|--port)[ =]?(\d+)|(?:localhost|127\.0\.0\.1):(\d+)/.exec(invocation.words.join(" "));
  if (port && !invocation.remote && created.has("port", port[1] ?? port[2] ?? "")) return true;
  return [invocation, ...parentsOf(invocation)].some((each) =>
    each.launchers.some(({ kind, program, args, index }, nth) => {
      const own = args.slice(0, (each.launchers[nth + 1] ?? each).index - index - 1);
      if (kind !== "remote" || !/^(docker|podman|nerdctl)/.test(program) || own.some(isLiveName)) return false;
      const container = own.includes("exec") ? (own.at(-1) ?? "") : "";
      const isCompose = program.endsWith("compose") || own.includes("compose");
      return created.has("container", container) || isTestName(container) || (isCompose && isTestProject(own, each));
    }),
  );
}
