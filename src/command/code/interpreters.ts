import { posix } from "node:path";
import { baseName } from "../call.ts";
import { hasAny, readArguments } from "../flags.ts";
import { argvOf, valued } from "../launchers.ts";
import type { Invocation, OpenedFile } from "../line.ts";
import { plain, UNKNOWN } from "../marks.ts";
import { interpreterOf, programFiles } from "../scripts/shell.ts";
import { type Code, type Language, readCode } from "./code.ts";
import { reachedPart } from "./reach.ts";

interface Interpreter {
  language: Language;
  /** As in flags.ts. `code` takes code, and with `runs-nothing` the script is only checked or tested. */
  options: readonly string[];
  /** It runs code only after one of these, and then also from its first operand if `takesCode` says so. */
  subcommands?: RegExp;
  takesCode?: boolean;
}

const NODE: Interpreter = {
  language: "javascript",
  options: [
    ...valued(
      "code e, code p, require r, import, loader, env-file, input-type, conditions C, project P, tsconfig, config",
    ),
    "runs-nothing c",
  ],
};
const RUBY: Interpreter = { language: "ruby", options: [...valued("code e, require r, include I"), "runs-nothing c"] };
const DJANGO: Interpreter = {
  language: "python",
  options: valued("code c, settings, interface i"),
  subcommands: /^shell(_plus)?$/,
};
const INTERPRETERS = new Map<string, Interpreter>([
  ..."node nodejs bun deno tsx ts-node vite-node babel-node zx".split(" ").map((name) => [name, NODE] as const),
  ["python", { language: "python", options: valued("code c, warning W, implementation X") }],
  ..."manage.py django-admin django flask".split(" ").map((name) => [name, DJANGO] as const),
  ["ruby", RUBY],
  ["perl", { ...RUBY, options: [...RUBY.options, ...valued("code E, module M")] }],
  [
    "rails",
    { language: "ruby", options: valued("environment e"), subcommands: /^(r|runner|c|console)$/, takesCode: true },
  ],
  ["mix", { ...RUBY, subcommands: /^run$/ }],
  ["php", { language: "php", options: [...valued("code r, define d"), "runs-nothing l"] }],
  ["artisan", { language: "php", options: valued("code, env"), subcommands: /^tinker$/ }],
  ["go", { language: "go", options: [], subcommands: /^run$/ }],
]);
const CODE_OPTION = /^(--(eval|print|command|execute)(?==|$)|-pe$)/;
const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|e2e)\/|[._-](test|spec)\.\w+$|(^|\/)(test_[^/]*\.py|(run_?)?tests?\.(py|sh))$/;
/** Only code with one of these words can matter, so other code is not taken apart. */
const MAY_DESTROY =
  /drop|truncate|delete|destroy|update|flush|remove|\bdel\b|force|\.sql\b|rm|exec|spawn|system|subprocess|popen|\$`/i;

const read = new WeakMap<Invocation, Code[]>();

/** A test suite sets up and clears its own data. `path` and `folder` are absolute. */
export const isTestFile = (path: string, folder: string): boolean => TEST_FILE.test(posix.relative(folder, path));

/** The code in another language that a command runs: inline, from its input, or from a script that is no test. */
export function codeRunBy(invocation: Invocation): Code[] {
  const codes = read.get(invocation) ?? findCode(invocation);
  read.set(invocation, codes);
  return codes;
}

function findCode(invocation: Invocation): Code[] {
  const { program, surroundings, launchers, input } = invocation;
  const open = (word: string): OpenedFile[] => surroundings?.open(word) ?? [];
  const [, ...args] = argvOf(invocation);
  const toCode = (language: Language, files: readonly Partial<OpenedFile>[], given: readonly string[]): Code[] =>
    files
      .filter(
        ({ path, text = "" }) => MAY_DESTROY.test(text) && !(path && isTestFile(path, surroundings?.folder ?? "/")),
      )
      .map(({ path, text = "" }) => reachedPart(readCode(plain(text), language, path), given.map(plain)));

  // `python manage.py shell` and `php artisan tinker` are programs of their own.
  const framework = INTERPRETERS.has(program)
    ? args.findIndex((arg) => /(^|\/)(manage\.py|artisan|rails)$/.test(arg))
    : -1;
  const name = framework === -1 ? program : baseName(args[framework] ?? "");
  const interpreter = INTERPRETERS.get(program === "sail" ? "artisan" : name);
  if (!interpreter) {
    if (launchers.at(-1)?.program === "python")
      return toCode("python", open(`${program.replaceAll(".", "/")}.py`), args);
    return programFiles(invocation, open).flatMap((file) => {
      const language = INTERPRETERS.get(interpreterOf(file.text)?.replace(/[\d.]+$/, "") ?? "")?.language;
      return language ? toCode(language, [file], args) : [];
    });
  }

  const { language, options, subcommands, takesCode } = interpreter;
  let words = args.slice(framework + 1).map((arg) => arg.replace(CODE_OPTION, "--code"));
  const subcommand = words.findIndex((word) => subcommands?.test(word));
  if (subcommands && subcommand === -1) return [];
  if (interpreter === NODE && words[0] === "eval") words = words.with(0, "--code");
  words = words.slice(interpreter === NODE && /^(run|watch)$/.test(words[0] ?? "") ? 1 : subcommand + 1);
  const given = readArguments(words, { options, inOrder: !subcommands });
  const [first, ...rest] = given.operands;
  if (hasAny(given, "runs-nothing", "check", "test", "help")) return [];
  const inline = given.options.get("code");
  if (inline) return toCode(language, [{ text: inline.join("\n") }], given.operands);
  if (first === undefined || first === "-") return input === UNKNOWN ? [] : toCode(language, [{ text: input }], rest);
  const isFile = !takesCode || /^[\w./-]+\.rb$/.test(first);
  return toCode(language, isFile ? open(first) : [{ text: first }], rest);
}
