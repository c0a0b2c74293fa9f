import { baseName } from "../../../command/call.ts";
import { readArguments } from "../../../command/flags.ts";
import { gitArguments } from "../../../command/git.ts";
import { valued } from "../../../command/launchers.ts";
import type { Invocation } from "../../../command/line.ts";
import { isKnown, UNKNOWN } from "../../../command/marks.ts";
import { resolvePath } from "../../../command/trace/scope.ts";
import { databaseNamedBy } from "../databases/throw-away.ts";

type Kind =
  | "database"
  | "table"
  | "volume"
  | "container"
  | "namespace"
  | "release"
  | "bucket"
  | "upload"
  | "folder"
  | "copy"
  | "port";

const ENGINE = "(?:docker|podman|nerdctl)";
/** The operands of commands that create something. The group is its name. */
const CREATORS: [Kind, RegExp][] = [
  ["volume", new RegExp(`^${ENGINE} volume create (\\S+)$`)],
  ["namespace", /^(?:kubectl|oc) create (?:ns|namespace) (\S+)$/],
  ["release", /^helm install (\S+)/],
  ["bucket", /^(?:aws s3|gsutil) mb \w+:\/\/([^/ ]+)/],
];
const OPTIONS = valued(
  "driver d, label l, opt o, namespace n, context, kube-context, profile, region, filter, timeout",
);

/** The words of a container or cloud tool that are no options. */
export const operandsOf = (args: readonly string[]): string[] => readArguments(args, { options: OPTIONS }).operands;

/** What a line has made so far. Destroying that again loses nothing. */
export class Created {
  private readonly names = new Set<string>();
  /** The git branch that the line has made or changed to. */
  branch: string | undefined;

  add(kind: Kind, name: string): void {
    this.names.add(`${kind} ${name}`);
  }

  has(kind: Kind, name: string): boolean {
    return isKnown(name) && this.names.has(`${kind} ${name}`);
  }

  note(invocation: Invocation): void {
    const { program, args, launchers } = invocation;
    if (program === "createdb" || (/^(mysql|mariadb-)admin$/.test(program) && args.includes("create"))) {
      const database = databaseNamedBy(invocation);
      if ("name" in database) this.add("database", database.name);
    }
    if (program === "crontab" && args.includes("-l")) this.add("copy", program);
    const [subcommand, ...rest] = program === "git" ? gitArguments(args) : [];
    if ((subcommand === "checkout" || subcommand === "switch") && !rest.includes("--")) {
      this.branch = rest.find((arg) => !/^-|^\.$/.test(arg)) ?? this.branch;
    }
    // With -p,, the folder may have been there before.
    if (program === "mkdir" && !args.some((arg) => /^-\w*p|^--p/.test(arg))) {
      for (const path of operandsOf(args))
        this.add("folder", resolvePath(invocation.surroundings?.folder ?? UNKNOWN, path).replaceAll(UNKNOWN, "~"));
    }
    if (program === "scp" || program === "rsync" || args[0] === "cp") {
      for (const source of operandsOf(args).slice(0, -1))
        if (!source.includes(":") && !source.endsWith("/")) this.add("upload", baseName(source));
    }
    const [starter = invocation] = launchers.filter(({ kind }) => kind === "remote");
    if (!/^(docker|podman|nerdctl|kubectl|oc|helm|aws|gsutil)$/.test(starter.program)) return;
    const text = [starter.program, ...operandsOf(starter.args)].join(" ");
    for (const [kind, pattern] of CREATORS) this.add(kind, pattern.exec(text)?.[1] ?? "\0");
    // A container with a mount may hold older data.
    const isFresh =
      /^(run|create)$/.test(starter.args[0] ?? "") && !starter.args.some((arg) => /^(-v|--volume|--mount)/.test(arg));
    const name = isFresh && /--name[ =](\S+)/.exec(starter.args.join(" "))?.[1];
    if (name) this.add("container", name);
    // On a database's usual port, the container may fail to start because the real one is there.
    const ports = isFresh
      ? [...starter.args.join(" ").matchAll(/(?:-p|--publish)[ =](?:[\d.]+:)?(\d+):(?!\1\b)\d/g)]
      : [];
    for (const [, port = ""] of ports) this.add("port", port);
  }
}
