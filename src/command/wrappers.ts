/** A program and its arguments. `program` has no folder. */
export interface Call {
  program: string;
  args: string[];
}

export interface Unwrapped {
  /** Where the real program stands in argv. */
  index: number;
  /** Variables that an `env` on the way sets or unsets. */
  variables: string[];
  /** A wrapper clears the environment or kills without warning, so rtk must stand outside it. */
  hostile: boolean;
}

/** A program that runs the rest of its arguments: its options that take a value, and its own operands. */
export interface Wrapper {
  valued: RegExp;
  operands?: number;
}

export const WRAPPERS = new Map<string, Wrapper>([
  ["env", { valued: /^(-[uC]|--unset|--chdir)$/ }],
  ["timeout", { valued: /^(-[sk]|--signal|--kill-after)$/, operands: 1 }],
  ["nice", { valued: /^(-n|--adjustment)$/ }],
  ["xvfb-run", { valued: /^-[nsefpw]$/ }],
]);

export const WRAPPER_NAMES: readonly string[] = [...WRAPPERS.keys()];

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const toCall = (argv: readonly string[]): Call => ({ program: baseName(argv[0] ?? ""), args: argv.slice(1) });

/** The index of the first word from `from` on that is neither an option nor an option's value. */
export function skipOptions(argv: readonly string[], from: number, valued: RegExp): number {
  let index = from;
  while (argv[index]?.startsWith("-")) {
    const option = argv[index++] ?? "";
    if (option === "--") break;
    if (valued.test(option)) index++;
  }
  return index;
}

/** Looks through `env`, `timeout` and their like to the program that does the work. */
export function unwrap(argv: readonly string[]): Unwrapped {
  const found: Unwrapped = { index: 0, variables: [], hostile: false };
  for (;;) {
    const name = baseName(argv[found.index] ?? "");
    const wrapper = WRAPPERS.get(name);
    if (!wrapper) return found;
    let next = skipOptions(argv, found.index + 1, wrapper.valued);
    const options = argv.slice(found.index + 1, next);
    next += wrapper.operands ?? 0;
    if (name === "env") {
      // -S splits its value into further words, which only env itself can do right.
      if (options.some((option) => /^(-\w*S|--split)/.test(option))) return found;
      found.hostile ||= options.some((option) => /^(-$|-\w*i|--ignore)/.test(option));
      found.variables.push(...options.map((option) => option.replace(/^(-u|--unset=)/, "")));
      while (argv[next]?.includes("=")) found.variables.push(argv[next++]?.split("=")[0] ?? "");
    }
    if (name === "timeout") found.hostile ||= options.some((option) => /(KILL|9)$/i.test(option));
    if (next >= argv.length) return found;
    found.index = next;
  }
}

const GIT_VALUED = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env|attr-source))$/;

/** A git call's subcommand and what follows it, past global options such as `-C dir`. */
export const gitArguments = (args: readonly string[]): string[] => args.slice(skipOptions(args, 0, GIT_VALUED));
