import { posix } from "node:path";
import type * as Ast from "unbash";
import { asIfSet, isKnown, isOptional, optionalValue, plain, UNKNOWN, withoutEmptyMarks } from "../marks.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

/** The shell or a package manager sets these itself, so the hook's environment says nothing about them. */
const SHELL_OWN =
  /^(\W|_|0|(BASH|ZSH)\w*|OLDPWD|E?UID|PPID|S?RANDOM|SECONDS|LINENO|REPLY|OPTARG|HOSTNAME|\w+TYPE|npm_\w+|(INIT|PROJECT)_CWD)$/;

/** A script cannot work without its addresses and secrets, so one that the hook lacks is taken to come from elsewhere. */
export const isAddressOrSecret = (name: string): boolean =>
  /(URL|URI|DSN|HOST|SERVER|REMOTE|PASSWORD|TOKEN|KEY|SECRET|BUCKET|DATABASE)$/.test(name) && !name.includes("TEST");

/** Stands in where the hook does not know the home folder but the shell would. */
export const SOME_HOME = "/home/user";

/** What is known about one shell process at one point of a line. */
export class Scope {
  /** Undefined for a variable that the line has unset. */
  variables = new Map<string, string | undefined>();
  exported = new Set<string>();
  functions = new Map<string, Ast.Function["body"]>();
  /** `$1` and on. */
  parameters: readonly string[] = [];
  /** A variable that nothing has set is not empty: unseen code may have set it, or `set -u` would stop the shell. */
  unsetIsUnknown = false;
  isScript = false;
  /** The `exit`, `return`, `break` or `continue` that keeps this branch from reaching what follows it. */
  leftBy: string | undefined;

  constructor(
    public cwd: string,
    private readonly environment: Variables,
  ) {}

  /** Undefined if it is not set. */
  get(name: string): string | undefined {
    if (name === "PWD") return this.cwd;
    if (name === "@" || name === "*") return this.parameters.join(" ");
    if (name === "#" && this.parameters.every(isKnown)) return String(this.parameters.length);
    if (/^[1-9]\d*$/.test(name)) return this.parameters[Number(name) - 1] ?? this.parameters.findLast(isOpenEnded);
    if (this.variables.has(name)) return this.variables.get(name);
    if (SHELL_OWN.test(name)) return UNKNOWN;
    const inherited = this.environment[name];
    if (typeof inherited === "string") return inherited;
    if (name === "HOME") return SOME_HOME;
    return this.unsetIsUnknown || (this.isScript && isAddressOrSecret(name)) ? UNKNOWN : undefined;
  }

  changeFolder(folder: string): void {
    this.variables.set("OLDPWD", this.cwd);
    this.cwd = resolvePath(this.cwd, folder);
  }

  subshell(): Scope {
    return Object.assign(new Scope(this.cwd, this.environment), {
      variables: new Map(this.variables),
      exported: new Set(this.exported),
      functions: new Map(this.functions),
      parameters: this.parameters,
      unsetIsUnknown: this.unsetIsUnknown,
      isScript: this.isScript,
    });
  }

  /** A new shell, which sees only what was exported. */
  childShell(parameters: readonly string[]): Scope {
    const inherited = ([name]: [string, unknown]): boolean => this.exported.has(name) || name in this.environment;
    const variables = [...this.variables].filter((entry) => this.unsetIsUnknown || inherited(entry));
    return Object.assign(this.subshell(), { variables: new Map(variables), parameters });
  }

  /** Goes on after one of these branches, which began as copies of this scope: whatever they changed is no longer known. */
  join(branches: readonly Scope[]): void {
    const arriving = branches.filter(({ leftBy }) => !leftBy);
    for (const name of new Set(branches.flatMap(({ variables }) => [...variables.keys()]))) {
      const before = this.get(name);
      if (branches.every((branch) => branch.get(name) === before)) continue;
      const optional = arriving.some((branch) => branch.mayBeEmpty(name));
      this.variables.set(name, optional ? optionalValue(name, UNKNOWN) : UNKNOWN);
    }
    for (const branch of branches) {
      for (const name of branch.exported) this.exported.add(name);
      for (const [name, body] of branch.functions) this.functions.set(name, body);
      if (branch.cwd !== this.cwd) this.cwd = UNKNOWN;
      if (branch.parameters !== this.parameters) this.parameters = [UNKNOWN];
      this.unsetIsUnknown ||= branch.unsetIsUnknown;
    }
  }

  /** What has been set since `earlier` may have been skipped, and so be empty still. */
  markOptionalSince(earlier: Scope): void {
    for (const [name, value = ""] of this.variables) {
      if (plain(value) !== "" && earlier.mayBeEmpty(name)) this.variables.set(name, optionalValue(name, value));
    }
  }

  /** The line has made sure that the variable is not empty. */
  assumeSet(name: string): void {
    const value = this.get(name) ?? "";
    if (plain(value) === "") this.variables.set(name, UNKNOWN);
    else if (value !== asIfSet(value)) this.variables.set(name, asIfSet(value));
  }

  private mayBeEmpty(name: string): boolean {
    const value = this.get(name) ?? "";
    return plain(value) === "" || isOptional(value);
  }
}

/** An unknown word may have been any number of words. */
const isOpenEnded = (word: string): boolean => word === UNKNOWN;

/** An absolute path without `.` and `..`, or text that starts with `UNKNOWN`. Links are not followed. */
export function resolvePath(cwd: string, word: string): string {
  const path = withoutEmptyMarks(word);
  const joined = path.startsWith("/") || path.startsWith(UNKNOWN) ? path : `${cwd}/${path}`;
  if (isKnown(joined)) return posix.resolve("/", joined);
  const known = joined.slice(0, joined.indexOf(UNKNOWN));
  return (known && posix.normalize(known)) + joined.slice(known.length);
}
