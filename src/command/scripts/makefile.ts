import { matchesWildcards } from "../../system/wildcards.ts";
import type { FilePlace } from "../line.ts";
import { isKnown } from "../marks.ts";
import { negated, type TestOutcome } from "../trace/outcomes.ts";
import { resolvePath } from "../trace/scope.ts";
import type { LineFiles } from "./files.ts";
import { isAssignment, type MakeVariables, splitOutside } from "./make-variables.ts";

export interface MakeRule {
  prerequisites: string[];
  recipe: { text: string; origin: FilePlace }[];
  /** What the `%` of a pattern rule stands for. */
  stem?: string;
}

/** A line with those that a backslash joins to it. */
const LOGICAL_LINE = /(?:\\\n|.)*\n?/g;
const CONDITIONAL = /^(else\s+)?if(n?)(eq|def)\b\s*(.*)/;

const either = (one: TestOutcome, other: TestOutcome): TestOutcome => one || other || (one === other ? one : undefined);

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** The rules of a makefile and those that it includes. Where a conditional cannot be told, both sides count. */
export class Makefile {
  private readonly rules = new Map<string, MakeRule[]>();
  private readonly assignments = new Map<string, string[]>();
  private readonly included = new Set<string>();

  constructor(
    private readonly variables: MakeVariables,
    private readonly folder: string,
    private readonly files: LineFiles,
  ) {}

  /** Whether the file could be read. */
  include(name: string): boolean {
    const file = resolvePath(this.folder, name);
    const text = this.included.has(file) ? undefined : this.files.textOf(file);
    this.included.add(file);
    if (text !== undefined) this.read(file, text);
    return text !== undefined;
  }

  defaultGoal(): string {
    const named = this.variables.valueOf(".DEFAULT_GOAL");
    return named?.trim() || ([...this.rules.keys()].find((target) => !/^\.|%/.test(target)) ?? "");
  }

  rulesOf(target: string): MakeRule[] {
    const own = this.rules.get(target) ?? [];
    if (own.some(({ recipe }) => recipe.length > 0)) return own;
    const pattern = [...this.rules.keys()].find(
      (name) => /.%|%./.test(name) && matchesWildcards(name.replace("%", "*"), target),
    );
    if (!pattern) return own;
    const stem = target.slice(pattern.indexOf("%"), target.length - (pattern.length - pattern.indexOf("%") - 1));
    const withStem = (rule: MakeRule): MakeRule => ({
      ...rule,
      stem,
      prerequisites: rule.prerequisites.map((name) => name.replace("%", stem)),
    });
    return [...own, ...(this.rules.get(pattern) ?? []).map(withStem)];
  }

  assignmentsOf(target: string): string[] {
    return this.assignments.get(target) ?? [];
  }

  private read(file: string, content: string): void {
    /** For each open conditional: whether its current side is taken, and whether an earlier one was. */
    const conditionals: { taken: TestOutcome; earlier: TestOutcome }[] = [];
    let rule: MakeRule | undefined;
    let definition: { name: string; lines: string[] } | undefined;
    let next = 1;
    for (const [whole] of content.matchAll(LOGICAL_LINE)) {
      const origin = { file, line: next };
      next += whole.split("\n").length - 1;
      const raw = whole.replace(/\n$/, "");
      const text = raw
        .replace(/\\\n\s*/g, " ")
        .replace(/(?<!\\)#.*/, "")
        .trim();
      const isSkipped = conditionals.some(({ taken }) => taken === false);
      const isCertain = conditionals.every(({ taken }) => taken);
      if (definition && text !== "endef") definition.lines.push(raw);
      else if (definition) {
        if (!isSkipped) this.variables.assign(`${definition.name} = ${definition.lines.join("\n")}`, isCertain);
        definition = undefined;
      } else if (rule && raw.startsWith("\t")) {
        if (!isSkipped) rule.recipe.push({ text: raw.slice(1), origin });
      } else if (text === "endif") conditionals.pop();
      else if (text === "else" || CONDITIONAL.test(text)) {
        const before = (text.startsWith("else") && conditionals.pop()) || { taken: false, earlier: false };
        const earlier = either(before.earlier, before.taken);
        const taken = negated(either(earlier, negated(text === "else" || this.outcomeOf(text))));
        conditionals.push({ earlier, taken });
      } else if (/^(export )?define\s/.test(text))
        definition = { name: wordsOf(text.replace(/.*?define|[:+?]*=/g, ""))[0] ?? "", lines: [] };
      else if (text !== "" && !isSkipped) rule = this.readStatement(text, origin, isCertain);
    }
  }

  /** Gives the rule, if the statement starts one. */
  private readStatement(text: string, origin: FilePlace, isCertain: boolean): MakeRule | undefined {
    const { variables } = this;
    const included = /^[-s]?include\s+(.*)/.exec(text)?.[1];
    const [targets = "", ...rest] = splitOutside(text, ":");
    if (included !== undefined) {
      const found = wordsOf(variables.expand(included)).map((name) => this.include(name));
      if (found.includes(false)) variables.forget();
    } else if (isAssignment(text) || /^export\b[^:]*$/.test(text)) variables.assign(text, isCertain);
    // A line that is only `$(eval ...)` or its like may define anything.
    else if (rest.length === 0) variables.forget();
    else return this.readRule(wordsOf(variables.expand(targets)), rest.join(":").replace(/^:/, "").trim(), origin);
    return undefined;
  }

  private readRule(targets: readonly string[], rest: string, origin: FilePlace): MakeRule {
    const [prerequisites = "", ...commands] = splitOutside(rest, ";");
    const assigns = isAssignment(prerequisites);
    const rule: MakeRule = {
      prerequisites: assigns ? [] : wordsOf(this.variables.expand(prerequisites)),
      recipe: commands.length > 0 ? [{ text: commands.join(";"), origin }] : [],
    };
    for (const target of targets) {
      if (assigns) this.assignments.set(target, [...this.assignmentsOf(target), rest]);
      else if (this.rules.has(target)) this.rules.get(target)?.push(rule);
      else this.rules.set(target, [rule]);
    }
    return rule;
  }

  private outcomeOf(conditional: string): TestOutcome {
    const [, , not, kind, operands = ""] = CONDITIONAL.exec(conditional) ?? [];
    const inBrackets = /^\((.*)\)$/.exec(operands)?.[1];
    const sides =
      kind === "def"
        ? [`$(${operands})`, ""]
        : inBrackets === undefined
          ? /^(["'])(.*?)\1\s+(["'])(.*)\3$/.exec(operands)?.filter((_, at) => at === 2 || at === 4)
          : splitOutside(inBrackets, ",");
    const values = sides?.map((side) => this.variables.expand(side).trim()) ?? [];
    if (values.length !== 2 || values.some((value) => !isKnown(value) || value.includes("$("))) return undefined;
    return ((values[0] === values[1]) === (kind === "eq")) !== (not === "n");
  }
}
