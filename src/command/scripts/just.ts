import { posix } from "node:path";
import { ancestors } from "../../system/folders.ts";
import { SHELL } from "../children.ts";
import { hasAny, lastValue, readArguments } from "../flags.ts";
import { argvOf } from "../launchers.ts";
import type { Invocation, Surroundings } from "../line.ts";
import { plain, UNKNOWN } from "../marks.ts";
import type { Script } from "../trace/lookahead.ts";
import { resolvePath } from "../trace/scope.ts";
import type { LineFiles } from "./files.ts";
import { interpreterOf } from "./shell.ts";

interface Recipe {
  parameters: { name: string; isList: boolean; fallback: string }[];
  /** Each is a recipe's name and its arguments. */
  dependencies: string[][];
  body: { text: string; line: number }[];
}

interface Justfile {
  recipes: Map<string, Recipe>;
  aliases: Map<string, string>;
  variables: Map<string, string>;
  exported: Record<string, string>;
}

const OPTIONS = ["justfile f=", "working-directory d=", "dry-run n", "list l", "show s", "help h", "version V"];
const RUNS_NOTHING = ["dry-run", "list", "show", "help", "version", "summary", "dump", "evaluate", "fmt"];
const NAMES = ["justfile", "Justfile", ".justfile"];
const HEADER = /^@?([\w-]+)((?:"[^"]*"|'[^']*'|[^:"'])*):(?!=)([^#]*)/;
const PARAMETER = /([+*]?)\$?([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?/g;

/** The recipes that `just` runs, with those that they depend on. */
export function justScripts(invocation: Invocation, { folder: start }: Surroundings, files: LineFiles): Script[] {
  if (invocation.program !== "just") return [];
  const read = readArguments(argvOf(invocation).slice(1).map(plain), { options: OPTIONS, inOrder: true });
  const named = lastValue(read, "justfile");
  const candidates = named
    ? [resolvePath(start, named)]
    : ancestors(start).flatMap((folder) => NAMES.map((name) => posix.join(folder, name)));
  const file = candidates.find((path) => files.textOf(path) !== undefined);
  if (!file || hasAny(read, ...RUNS_NOTHING)) return [];
  const folder = resolvePath(start, lastValue(read, "working-directory") ?? posix.dirname(file));
  const { recipes, aliases, variables, exported } = readJustfile(files.textOf(file) ?? "");

  const done = new Set<string>();
  const run = ([name = "", ...args]: readonly string[]): Script[] => {
    const recipe = recipes.get(aliases.get(name) ?? name);
    if (!recipe || done.has(name)) return [];
    done.add(name);
    const values = new Map(variables);
    for (const [at, { name, isList, fallback }] of recipe.parameters.entries()) {
      values.set(name, args.slice(at, isList ? undefined : at + 1).join(" ") || evaluate(fallback, variables));
    }
    const dependencies = recipe.dependencies.map(([first = "", ...rest]) => [
      first,
      ...rest.map((arg) => evaluate(arg, values)),
    ]);
    const own = commandsOf(recipe, values).map(({ code, line, parameters = args }) => ({
      code,
      origin: { file, line },
      folder,
      parameters,
      variables: exported,
    }));
    return [...dependencies.flatMap(run), ...own];
  };

  const words = [...read.operands];
  while (/^[\w-]+=/.test(words[0] ?? "")) {
    const [name = "", ...value] = words.shift()?.split("=") ?? [];
    variables.set(name, value.join("="));
  }
  const scripts = words.length > 0 ? [] : run([...recipes.keys()].slice(0, 1));
  for (let name = words[0]; name !== undefined; name = words[0]) {
    const parameters = recipes.get(aliases.get(name) ?? name)?.parameters ?? [];
    scripts.push(...run(words.splice(0, parameters.at(-1)?.isList ? words.length : parameters.length + 1)));
  }
  return scripts;
}

/** Each line gets a shell of its own, unless the recipe starts with `#!`. */
function commandsOf(
  { body }: Recipe,
  values: Map<string, string>,
): { code: string; line: number; parameters?: string[] }[] {
  const lines = body.map(({ text, line }) => ({
    text: text.replace(/\{\{(.*?)\}\}/g, (_, name) => evaluate(name, values)),
    line,
  }));
  const [first] = lines;
  const interpreter = first && interpreterOf(first.text);
  if (!interpreter) {
    const joined: typeof lines = [];
    for (const { text, line } of lines) {
      const last = joined.at(-1);
      if (last?.text.endsWith("\\")) last.text += `\n${text}`;
      // just runs `sh -cu`.
      else joined.push({ text: `set -u; ${text.replace(/^\s*[@-]+/, "")}`, line });
    }
    return joined.map(({ text, line }) => ({ code: text, line }));
  }
  const code = lines.map(({ text }) => text).join("\n");
  return [
    SHELL.test(interpreter)
      ? { code, line: first.line }
      : { code: '"$1" <<< "$2"', line: first.line, parameters: [interpreter, code] },
  ];
}

/** A string or a variable. Any other expression is unknown. */
const evaluate = (expression: string, values: Map<string, string>): string =>
  /^\s*(["'])((?:(?!\1).)*)\1\s*(#.*)?$/.exec(expression)?.[2] ?? values.get(expression.trim()) ?? UNKNOWN;

function readJustfile(content: string): Justfile {
  const justfile: Justfile = { recipes: new Map(), aliases: new Map(), variables: new Map(), exported: {} };
  let recipe: Recipe | undefined;
  let indent = "";
  for (const [index, text] of content.split("\n").entries()) {
    if (/^(\s|$)/.test(text)) {
      if (recipe?.body.length === 0) indent = /^\s*/.exec(text)?.[0] ?? "";
      recipe?.body.push({ text: text.slice(indent.length), line: index + 1 });
      continue;
    }
    const [, keyword, name, expression = ""] = /^(?:(alias|export|set) +)?([\w-]+) *:= *(.*)/.exec(text) ?? [];
    const [, header, parameters = "", dependencies = ""] = HEADER.exec(text) ?? [];
    recipe = undefined;
    if (name && keyword === "alias") justfile.aliases.set(name, expression.trim());
    else if (name) {
      const value = evaluate(expression, justfile.variables);
      justfile.variables.set(name, value);
      if (keyword === "export") justfile.exported[name] = value;
    } else if (header) {
      recipe = {
        parameters: [...parameters.matchAll(PARAMETER)].map(([, list, name = "", fallback = '""']) => ({
          name,
          isList: list !== "",
          fallback,
        })),
        dependencies: [...dependencies.matchAll(/\((.*?)\)|[\w-]+/g)].map(
          ([whole, call]) => call?.match(/"[^"]*"|'[^']*'|\S+/g) ?? [whole],
        ),
        body: [],
      };
      justfile.recipes.set(header, recipe);
    }
  }
  return justfile;
}
