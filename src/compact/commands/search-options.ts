import type { Call } from "../../command/call.ts";
import { gitArguments } from "../../command/git.ts";

/** What a call of grep, ripgrep or `git grep` says about the shape of its output. */
export interface Search {
  /** Short options by their letter; long ones by the same letter where they have one, and else by name. */
  options: Set<string>;
  patterns: string[];
  operands: string[];
  recursive: boolean;
}

const LETTERS: Record<string, string> = {
  regexp: "e",
  file: "f",
  recursive: "r",
  "line-number": "n",
  "with-filename": "H",
  "no-filename": "h",
  "files-with-matches": "l",
  "files-without-match": "l",
  "name-only": "l",
  files: "l",
  count: "c",
  "only-matching": "o",
  "invert-match": "v",
  "fixed-strings": "F",
  "ignore-case": "i",
  "smart-case": "i",
  "word-regexp": "w",
  quiet: "q",
  context: "C",
  "after-context": "C",
  "before-context": "C",
};
const LONG_VALUED = /^(?:regexp|file|\w*-?context|max-\w+|include|exclude(?:-dir)?|i?glob|type(?:-not)?|sort|replace)$/;
/** The letters that take a value, and those that mean what another one means to grep. */
const GREP = { valued: "efmABCdD", same: { R: "r", L: "l", A: "C", B: "C", Z: "z" } as Record<string, string> };
const RIPGREP = {
  valued: "efmABCdEgjMrtT",
  same: { I: "h", S: "i", A: "C", B: "C", 0: "z", r: "replace" } as typeof GREP.same,
};

/** Only ever used to choose a format: the program gets its arguments as they were typed. */
export function readSearch({ program, args }: Call): Search {
  const { valued, same } = program === "rg" ? RIPGREP : GREP;
  const words = program === "git" ? gitArguments(args).slice(1) : [...args];
  const options = new Set(program === "fgrep" ? ["F"] : []);
  const patterns: string[] = [];
  const operands: string[] = [];
  const add = (option: string, value?: string): void => {
    options.add(option);
    if (option === "e" && value !== undefined) patterns.push(value);
  };
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") operands.push(...words.splice(0));
    else if (word.startsWith("--")) {
      const [, name = "", value] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
      add(LETTERS[name] ?? name, value ?? (LONG_VALUED.test(name) ? words.shift() : undefined));
    } else if (/^-./.test(word)) {
      for (const [index, letter] of [...word.slice(1)].entries()) {
        const takesValue = valued.includes(letter);
        add(
          same[letter] ?? (/\d/.test(letter) ? "C" : letter),
          takesValue ? word.slice(index + 2) || words.shift() : undefined,
        );
        if (takesValue) break;
      }
    } else operands.push(word);
  }
  if (!options.has("e") && !options.has("f")) patterns.push(...operands.splice(0, 1));
  return { options, patterns, operands, recursive: options.has("r") || program === "rg" || program === "git" };
}
