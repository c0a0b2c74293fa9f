/** What is needed of a program's syntax to tell its options from its operands. */
export interface Syntax {
  /** Options by their long name, with the letter if they have one. A final `=` takes a value, `?` an attached one. */
  options: readonly string[];
  /** The first operand ends the options. */
  inOrder?: boolean;
}

export interface Arguments {
  /** The values of each option given, under its long name. An unknown option stands as typed. */
  options: Map<string, string[]>;
  operands: string[];
  /** How many operands stood before `--`; undefined if there was none. */
  separator: number | undefined;
}

/** Reads arguments as getopt and git do, with bundled letters and shortened names, which `util.parseArgs` lacks. */
export function readArguments(args: readonly string[], syntax: Syntax): Arguments {
  const known = syntax.options.map((spec) => {
    const [, name = "", letter, value] = /^([\w-]+)(?: (\w))?([=?])?$/.exec(spec) ?? [];
    return { name, letter, value };
  });
  const read: Arguments = { options: new Map(), operands: [], separator: undefined };
  const add = (name: string, value = ""): void => {
    const values = read.options.get(name) ?? [];
    values.push(value);
    read.options.set(name, values);
  };
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const ended = read.separator !== undefined || (syntax.inOrder && read.operands.length > 0);
    if (ended || !/^-./s.test(arg)) read.operands.push(arg);
    else if (arg === "--") read.separator = read.operands.length;
    else if (arg.startsWith("--")) {
      const [, typed = "", attached] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      const option = known.find(({ name }) => name === typed) ?? known.find(({ name }) => name.startsWith(typed));
      add(option?.name ?? typed, attached ?? (option?.value === "=" ? args[++index] : ""));
    } else {
      for (let at = 1; at < arg.length; at++) {
        const option = known.find(({ letter }) => letter === arg[at]);
        const rest = option?.value ? arg.slice(at + 1) : "";
        add(option?.name ?? arg.charAt(at), option?.value === "=" ? rest || args[++index] : rest);
        if (option?.value) break;
      }
    }
  }
  return read;
}

export const hasAny = ({ options }: Arguments, ...names: string[]): boolean => names.some((name) => options.has(name));

export const lastValue = ({ options }: Arguments, name: string): string | undefined => options.get(name)?.at(-1);
