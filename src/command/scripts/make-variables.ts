import { UNKNOWN } from "../marks.ts";
import { isAddressOrSecret } from "../trace/scope.ts";

const ASSIGNMENT = /^((?:(?:export|override)\s+)*)([\w.-]+)\s*([+?!]|:*)=\s*(.*)$/s;
/** make defines these itself. */
const BUILT_IN: Record<string, string> = {
  RM: "rm -f",
  MAKE: "make",
  SHELL: "/bin/sh",
  CC: "cc",
  CXX: "c++",
  AR: "ar",
};
/** In characters. Only variables that multiply or name themselves get near these. */
const MAX_WORK = 2_000_000;
const MAX_DEPTH = 20;

export const isAssignment = (text: string): boolean => ASSIGNMENT.test(text);

/** Splits at a character, except inside brackets. */
export function splitOutside(text: string, separator: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    if ("({".includes(character)) depth++;
    else if (")}".includes(character)) depth--;
    if (character === separator && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts;
}

/** make's variables. Of its functions, only `call` and `shell` are followed; the others give unknown text. */
export class MakeVariables {
  private values = new Map<string, string>();
  private exports = new Set<string>();
  private fixed = new Set<string>();
  private exportsAll = false;
  private unsetIsUnknown = false;
  private budget = { work: MAX_WORK };

  constructor(
    private readonly environment: (name: string) => string | undefined,
    private readonly own: Record<string, string>,
  ) {}

  assignFromCommandLine(operand: string): void {
    const name = ASSIGNMENT.exec(operand)?.[2];
    if (!name) return;
    this.assign(`export ${operand}`, true);
    this.fixed.add(name);
  }

  /** Takes an assignment, or a bare `export`. */
  assign(statement: string, isCertain: boolean): void {
    const [, keywords = "", name, operator, text = ""] = ASSIGNMENT.exec(statement) ?? [];
    if (name === undefined) {
      this.exportsAll ||= statement === "export";
      for (const exported of statement.split(/\s+/).slice(1)) this.exports.add(exported);
      return;
    }
    if (keywords.includes("export")) this.exports.add(name);
    const before = this.values.get(name) ?? this.environment(name);
    if (this.fixed.has(name) || (operator === "?" && before !== undefined && before !== UNKNOWN)) return;
    // Makefiles often look for the installed spelling of Compose, and any will do here.
    if ((!isCertain || /^\$\(shell /.test(text)) && /\b(docker|podman)[ -]compose("|'|\)| *$)/.test(text))
      this.values.set(name, "docker compose");
    else if (!isCertain || operator === "!") this.values.set(name, UNKNOWN);
    else if (operator === "+") this.values.set(name, `${before ?? ""} ${text}`);
    else this.values.set(name, operator?.startsWith(":") ? this.expand(text).replaceAll("$", "$$$$") : text);
  }

  /** After text that could not be read, no variable is known to be empty. */
  forget(): void {
    this.unsetIsUnknown = true;
  }

  /** A target's own variables also hold for its prerequisites. */
  withAssignments(statements: readonly string[]): MakeVariables {
    if (statements.length === 0) return this;
    const copies = { values: new Map(this.values), exports: new Set(this.exports) };
    const own: MakeVariables = Object.assign(new MakeVariables(this.environment, this.own), { ...this }, copies);
    for (const statement of statements) own.assign(statement, true);
    return own;
  }

  valueOf(name: string, local: Record<string, string> = {}, depth = 0): string | undefined {
    if (Object.hasOwn(local, name)) return local[name];
    const text = this.values.get(name);
    if (text !== undefined) return this.expand(text, local, depth + 1);
    return /^\w+$/.test(name)
      ? (new Map(Object.entries({ ...BUILT_IN, ...this.own })).get(name) ?? this.environment(name))
      : undefined;
  }

  exported(): Record<string, string> {
    const names = this.exportsAll ? [...this.values.keys()] : [...this.exports];
    const forShell = (name: string): string => (this.valueOf(name) ?? UNKNOWN).replace(/\$\(.*/s, UNKNOWN);
    return Object.fromEntries(names.filter((name) => /^\w+$/.test(name)).map((name) => [name, forShell(name)]));
  }

  /** `local` has the automatic variables, and the arguments of a `call`. */
  expand(text: string, local: Record<string, string> = {}, depth = 0): string {
    this.budget.work -= text.length + 10;
    if (depth > MAX_DEPTH || this.budget.work < 0) return UNKNOWN;
    let expanded = "";
    for (let at = 0; at < text.length; ) {
      const dollar = text.indexOf("$", at);
      expanded += text.slice(at, dollar === -1 ? undefined : dollar);
      if (dollar === -1) break;
      at = endOfReference(text, dollar + 1);
      const reference = text.slice(dollar + 1, at);
      expanded +=
        reference === "$"
          ? "$"
          : this.referenced(reference.length > 1 ? reference.slice(1, -1) : reference, local, depth + 1);
    }
    return expanded;
  }

  private referenced(reference: string, local: Record<string, string>, depth: number): string {
    const [, name, args = ""] = /^([\w-]+)\s+(.*)/s.exec(reference) ?? [];
    // As a substitution, the command is judged too, and `docker rm $(shell docker ps -aq)` is seen whole.
    if (name === "shell") return `$(${this.expand(args, local, depth)})`;
    if (name === "call") {
      const values = splitOutside(args, ",").map((arg) => this.expand(arg, local, depth));
      return (
        this.valueOf(values[0]?.trim() ?? "", { ...local, ...Object.fromEntries(values.entries()) }, depth) ?? UNKNOWN
      );
    }
    const variable = name === undefined ? this.expand(reference, local, depth) : UNKNOWN;
    const isPlain =
      /^[\w.-]+$/.test(variable) &&
      !this.unsetIsUnknown &&
      !variable.startsWith("MAKE") &&
      !isAddressOrSecret(variable);
    return this.valueOf(variable, local, depth) ?? (isPlain ? "" : UNKNOWN);
  }
}

/** `at` is where the text after a `$` starts. */
function endOfReference(text: string, at: number): number {
  const open = text[at];
  if (open !== "(" && open !== "{") return at + 1;
  let depth = 0;
  for (let end = at; end < text.length; end++) {
    if (text[end] === open) depth++;
    else if (text[end] === (open === "(" ? ")" : "}") && --depth === 0) return end + 1;
  }
  return text.length;
}
