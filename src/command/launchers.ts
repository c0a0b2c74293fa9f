import { baseName, type Call, toCall } from "./call.ts";
import { type Arguments, readArguments } from "./flags.ts";
import { plain } from "./marks.ts";

/**
 * - `wrapper`: leaves the program's output alone, so that rtk can stand behind it.
 * - `tool`: finds the program by its name, as `npx` does.
 * - `remote`: runs it in a container or on another machine, where paths are not ours.
 * - `builtin`: runs it in the same shell.
 */
export type LauncherKind = "wrapper" | "tool" | "remote" | "builtin" | "other";

/** A program that runs the rest of its arguments. */
interface Launcher {
  kind: LauncherKind;
  /** Those that take a value or that matter here, as in flags.ts. `chdir` names the program's folder. */
  options?: readonly string[];
  /** It launches only after one of these. */
  subcommands?: readonly string[];
  /** How many operands of its own stand before the program. */
  operands?: number;
  /** With one of these options it runs no program, or shell code (children.ts). */
  unless?: readonly string[];
}

export const valued = (names: string): string[] => names.split(", ").map((name) => `${name}=`);

const TOOL_OPTIONS = valued(
  "package p, name n, workspace w, directory C, with, with-editable, with-requirements, from, python, project, group, extra, env-file, prefix, cwd, filter",
);
const CONTAINER_OPTIONS = [
  ...valued(
    "env e, env-file, user u, workdir w, volume v, publish p, file f, host H, context c, label l, project-name, project-directory, profile, name, network, entrypoint, platform, mount, index, pull, config, detach-keys, add-host, link, hostname h, memory m, cpus, gpus, cap-add, security-opt, shm-size, tmpfs, volumes-from",
  ),
  // Or it would be read as short for `--detach-keys`.
  "detach d",
];
const CLUSTER_OPTIONS = valued(
  "namespace n, container c, context, kubeconfig, cluster, user, pod-running-timeout, as, server s, image, restart, env",
);
const SECRET_OPTIONS = valued("env, env-file f, environment e, project p, config c, service s, path");
const tool = (...subcommands: string[]): Launcher => ({ kind: "tool", options: TOOL_OPTIONS, subcommands });
const container = (...subcommands: string[]): Launcher => ({
  kind: "remote",
  options: CONTAINER_OPTIONS,
  subcommands,
  operands: 1,
});
const each = (names: string, launcher: Launcher): [string, Launcher][] =>
  names.split(" ").map((name) => [name, launcher]);

const LAUNCHERS = new Map<string, Launcher>([
  [
    "env",
    {
      kind: "wrapper",
      options: [...valued("chdir C, unset u, argv0 a, split-string S"), "ignore-environment i"],
      unless: ["split-string"],
    },
  ],
  ["timeout", { kind: "wrapper", options: valued("signal s, kill-after k"), operands: 1 }],
  ["nice", { kind: "wrapper", options: valued("adjustment n") }],
  [
    "xvfb-run",
    {
      kind: "wrapper",
      options: valued("server-num n, server-args s, error-file e, auth-file f, xauth-protocol p, wait w"),
    },
  ],
  ["command", { kind: "builtin", unless: ["v", "V"] }],
  ["builtin", { kind: "builtin" }],
  [
    "sudo",
    {
      kind: "other",
      options: valued(
        "chdir D, user u, group g, host h, prompt p, close-from C, chroot R, command-timeout T, other-user U, role r, type t",
      ),
    },
  ],
  ["doas", { kind: "other", options: valued("user u, config C") }],
  ["exec", { kind: "other", options: valued("name a") }],
  ["time", { kind: "other", options: valued("format f, output o") }],
  ["ionice", { kind: "other", options: valued("class c, classdata n") }],
  ["stdbuf", { kind: "other", options: valued("input i, output o, error e") }],
  [
    "flock",
    {
      kind: "other",
      options: valued("timeout w, wait, conflict-exit-code E, command c"),
      operands: 1,
      unless: ["command"],
    },
  ],
  ["caffeinate", { kind: "other", options: valued("timeout t, wait w") }],
  ...each("taskset chrt gosu", { kind: "other", operands: 1 }),
  ...each("nohup setsid busybox noglob unbuffer chronic cross-env", { kind: "other" }),
  ["runuser", { kind: "other", options: valued("user u, group g, command c"), unless: ["command"] }],
  ["sshpass", { kind: "other", options: valued("password p, file f, descriptor d, prompt P") }],
  ...each("dotenv dotenv-cli env-cmd", { kind: "other", options: valued("env-file e, variable v, env-file f") }),
  ...each("dotenvx doppler infisical op railway", { kind: "other", options: SECRET_OPTIONS, subcommands: ["run"] }),
  ...each("aws-vault direnv", { kind: "other", subcommands: ["exec"], operands: 1 }),
  ...each("npx bunx pnpx uvx", tool()),
  ...each("uv poetry pipenv pdm hatch pipx conda", tool("run")),
  ["npm", tool("exec", "x")],
  // pnpm's `-w` takes no value.
  ["pnpm", { ...tool("exec", "dlx"), options: valued("dir C, filter F, package") }],
  ["yarn", tool("exec", "dlx")],
  ["bun", tool("x")],
  ["bundle", tool("exec")],
  ["python", { kind: "tool", options: valued("warning W, implementation X"), unless: ["c"] }],
  ...each(
    "docker podman nerdctl",
    container("exec", "run", "container exec", "container run", "compose exec", "compose run"),
  ),
  ...each("docker-compose podman-compose", container("exec", "run")),
  ...each("kubectl oc", { ...container("exec", "run"), options: CLUSTER_OPTIONS }),
  ["heroku", { kind: "remote", options: valued("app a, remote r, env e, size s"), subcommands: ["run"] }],
]);

/** A longer chain is not followed, so that reading takes time in proportion to a line's length. */
export const MAX_LAUNCHERS = 40;

export interface LauncherCall extends Call {
  kind: LauncherKind;
  /** Where it stands among the words. */
  index: number;
  options: Arguments["options"];
}

/** The program that does the work, and what stands before it. */
export interface LaunchedCall extends Call {
  /** All of the words, with the marks of marks.ts. `program` and `args` have none. */
  words: readonly string[];
  /** Where the program stands among them. */
  index: number;
  launchers: LauncherCall[];
  /** What the launchers set, as `NAME=value`, and the folders that they enter, one after the other. */
  assignments: string[];
  folders: string[];
}

/** Looks through `VAR=x`, `sudo`, `npx` and their like to the program that does the work. */
export function readArgv(words: readonly string[]): LaunchedCall {
  const texts = words.map(plain);
  const launchers: LauncherCall[] = [];
  const assignments: string[] = [];
  const folders: string[] = [];
  for (let index = 0; ; ) {
    while (/^\w+=/.test(texts[index] ?? "")) assignments.push(words[index++] ?? "");
    const call = { ...toCall(texts.slice(index)), program: programName(texts[index] ?? "", launchers.at(-1)) };
    const launcher = launchers.length < MAX_LAUNCHERS ? LAUNCHERS.get(call.program) : undefined;
    const read = launcher && readLauncher(call, launcher);
    if (!launcher || !read) return { ...call, words, index, launchers, assignments, folders };
    launchers.push({ ...call, kind: launcher.kind, index, options: read.options });
    folders.push(...(read.options.get("chdir")?.slice(-1) ?? []));
    index = words.length - read.operands.length;
  }
}

/** `python3.12` is `python`, and behind `npx`, `jest@29` is `jest`. */
function programName(word: string, launcher: LauncherCall | undefined): string {
  const name = launcher?.kind === "tool" ? baseName(word).replace(/(.)@.*/s, "$1") : baseName(word);
  return name.replace(/^(python|pip)[\d.]+$/, "$1");
}

/** A launcher's own options, and as operands what it runs. Undefined if this call runs nothing. */
function readLauncher(
  { program, args }: Call,
  launcher: Launcher,
): Pick<Arguments, "options" | "operands"> | undefined {
  const { options: known = [], subcommands = [], unless = [] } = launcher;
  const options: Arguments["options"] = new Map();
  const pastOptions = (rest: readonly string[]): string[] => {
    const read = readArguments(rest, { options: known, inOrder: true });
    for (const [name, values] of read.options) options.set(name, values);
    return read.operands;
  };
  let operands = pastOptions(program === "env" && args[0] === "-" ? args.with(0, "-i") : args);
  for (let typed = ""; subcommands.length > 0 && !subcommands.includes(typed); ) {
    typed = `${typed} ${operands[0]}`.trimStart();
    if (!subcommands.some((name) => `${name} `.startsWith(`${typed} `))) return undefined;
    operands = pastOptions(operands.slice(1));
  }
  if (launcher.operands) operands = pastOptions(operands.slice(launcher.operands));
  const runs = program === "python" ? options.has("m") : operands.some((word) => !/^\w+=/.test(word));
  return runs && operands.length > 0 && !unless.some((name) => options.has(name)) ? { options, operands } : undefined;
}

/** A call's options and operands as its entry in the table reads them: `run build` for `pnpm -C api run build`. */
export const readLeadingOptions = ({ program, args }: Call): Arguments =>
  readArguments(args, { options: LAUNCHERS.get(program)?.options ?? [], inOrder: true });

/** The program's own words, with their marks. */
export const argvOf = ({ words, index }: LaunchedCall): string[] => words.slice(index);

export const isBehind = ({ launchers }: LaunchedCall, ...kinds: LauncherKind[]): boolean =>
  launchers.some(({ kind }) => kinds.includes(kind));

/** Where the first word stands that is no wrapper's. */
export const pastWrappers = ({ launchers, index }: LaunchedCall): number =>
  launchers.find(({ kind }) => kind !== "wrapper")?.index ?? index;

/** The variables that the launchers set or unset. */
export const variablesOf = ({ assignments, launchers }: LaunchedCall): string[] => [
  ...assignments.map((text) => text.replace(/=.*/s, "")),
  ...launchers.flatMap(({ options }) => options.get("unset") ?? []),
];

/** A wrapper clears the environment or kills without warning, so that rtk could not work behind it. */
export const isHostile = ({ kind, options }: LauncherCall): boolean =>
  kind === "wrapper" && (options.has("ignore-environment") || /(KILL|9)$/i.test(options.get("signal")?.at(-1) ?? ""));

/** Their first operand may be a subcommand, or else a script or a package's program: `pnpm prisma`, `php artisan`. */
const SCRIPT_RUNNERS = new Set(
  "python php ruby node npm pnpm yarn bun sail spring mise minikube microk8s k3s".split(" "),
);
const INTERPRETER_OPTIONS = valued("define d, require r, include I");

/** Each word that may name a program, with where it stands: the launchers, the program, and a script that it is given. */
export function programsIn(call: LaunchedCall): { name: string; index: number }[] {
  const indexes = [...call.launchers, call].map(({ index }) => index).concat(scriptIndex(call) ?? []);
  return indexes.map((index) => ({ name: baseName(plain(call.words[index] ?? "")).replace(/(.)@.*/, "$1"), index }));
}

function scriptIndex({ program, args, words }: LaunchedCall): number | undefined {
  if (!SCRIPT_RUNNERS.has(program)) return undefined;
  const syntax = { options: LAUNCHERS.get(program)?.options ?? INTERPRETER_OPTIONS, inOrder: true };
  let { operands } = readArguments(args, syntax);
  if (operands[0] === "workspace") operands = operands.slice(2);
  if (operands[0] === "run" || operands[0] === "exec") operands = readArguments(operands.slice(1), syntax).operands;
  return operands.length > 0 ? words.length - operands.length : undefined;
}
