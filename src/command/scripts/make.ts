import { hasAny, readArguments } from "../flags.ts";
import { argvOf, valued } from "../launchers.ts";
import type { Invocation, Surroundings } from "../line.ts";
import { plain } from "../marks.ts";
import type { Script } from "../trace/lookahead.ts";
import { resolvePath } from "../trace/scope.ts";
import type { LineFiles } from "./files.ts";
import { MakeVariables } from "./make-variables.ts";
import { Makefile, type MakeRule } from "./makefile.ts";

const OPTIONS = [
  ...valued("directory C, file f, makefile, include-dir I, old-file o, what-if W, eval E"),
  ...["jobs j?", "dry-run n", "just-print", "recon", "question q", "touch t", "help h", "version v"],
];
const NAMES = ["GNUmakefile", "makefile", "Makefile"];
const MAX_TARGETS = 500;

/** The recipe lines that `make` runs for its goals and their prerequisites. Every target counts as out of date. */
export function makeScripts(
  invocation: Invocation,
  { folder: start, variable }: Surroundings,
  files: LineFiles,
): Script[] {
  if (!/^g?make$/.test(invocation.program)) return [];
  const read = readArguments(argvOf(invocation).slice(1).map(plain), { options: OPTIONS });
  if (hasAny(read, "dry-run", "just-print", "recon", "question", "touch", "help", "version")) return [];
  const folder = (read.options.get("directory") ?? []).reduce(resolvePath, start);
  // The number is that of `-j 4`.
  const goals = read.operands.filter((operand) => !/=|^\d+$/.test(operand));
  const variables = new MakeVariables(variable, { CURDIR: folder, MAKECMDGOALS: goals.join(" ") });
  for (const operand of read.operands) variables.assignFromCommandLine(operand);

  const makefile = new Makefile(variables, folder, files);
  const named = read.options.get("file") ?? read.options.get("makefile");
  if (named) for (const name of named) makefile.include(name);
  else NAMES.some((name) => makefile.include(name));

  const made = new Set<string>();
  const make = (target: string, inherited: MakeVariables): Script[] => {
    if (made.has(target) || made.size >= MAX_TARGETS) return [];
    made.add(target);
    const own = inherited.withAssignments(makefile.assignmentsOf(target));
    return makefile
      .rulesOf(target)
      .flatMap((rule) => [
        ...rule.prerequisites.flatMap((name) => make(name, own)),
        ...recipeOf(target, rule, own, folder, makefile.rulesOf(".ONESHELL").length > 0),
      ]);
  };
  return (goals.length > 0 ? goals : [makefile.defaultGoal()]).flatMap((goal) => make(goal, variables));
}

function recipeOf(
  target: string,
  rule: MakeRule,
  variables: MakeVariables,
  folder: string,
  inOneShell: boolean,
): Script[] {
  const { prerequisites, recipe, stem = "" } = rule;
  const automatic = { "@": target, "<": prerequisites[0] ?? "", "^": prerequisites.join(" "), "*": stem };
  const scripts = recipe.map(({ text, origin }) => {
    const code = variables.expand(text, automatic).replace(/(?<!\\\n)^[ \t]*[@+-]+/gm, "");
    return { code, origin, folder, parameters: [], variables: variables.exported() };
  });
  const [first] = scripts;
  return first && inOneShell ? [{ ...first, code: scripts.map(({ code }) => code).join("\n") }] : scripts;
}
