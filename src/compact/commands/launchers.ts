import { type Call, skipOptions, toCall } from "../../command/wrappers.ts";

/** Programs that start a tool by name, with the subcommands that do so; none if the name follows at once. */
const LAUNCHERS = new Map<string, readonly string[]>([
  ["npx", []],
  ["bunx", []],
  ["pnpx", []],
  ["uvx", []],
  ["npm", ["exec", "x"]],
  ["pnpm", ["exec", "dlx"]],
  ["yarn", ["exec", "dlx"]],
  ["bun", ["x"]],
  ["bundle", ["exec"]],
  ...["uv", "poetry", "pipenv", "pdm", "hatch", "pipx", "conda"].map((name): [string, string[]] => [name, ["run"]]),
]);

export const LAUNCHER_NAMES: readonly string[] = [...LAUNCHERS.keys()];

const LAUNCHER_VALUED =
  /^(-[pnwC]|--(package|with(-editable|-requirements)?|from|python|project|directory|group|extra|name|env-file|workspace|prefix|cwd|filter))$/;
/** pnpm's `-w` takes no value. */
const PNPM_VALUED = /^(-[CF]|--(dir|filter|package))$/;
const PYTHON_VALUED = /^-[WX]$/;

/** `python3.12` and `pip3` are `python` and `pip`. */
export const withoutVersion = (program: string): string => program.replace(/^(python|pip)[\d.]+$/, "$1");

/** The tool that `npx`, `uv run`, `python -m` or the like starts; undefined if the call is none of these. */
export function launchedBy({ program, args }: Call): Call | undefined {
  if (program === "python") {
    const next = skipOptions(args, 0, PYTHON_VALUED);
    return args[next - 1] === "-m" ? toCall(args.slice(next)) : undefined;
  }
  const subcommands = LAUNCHERS.get(program);
  if (!subcommands) return undefined;
  const words = fromSubcommand({ program, args });
  if (subcommands.length > 0 && !subcommands.includes(words[0] ?? "")) return undefined;
  const [tool, ...rest] = subcommands.length > 0 ? fromSubcommand({ program, args: words.slice(1) }) : words;
  return tool === undefined ? undefined : toCall([tool.replace(/(.)@[^/]*$/, "$1"), ...rest]);
}

/** A launcher's or package manager's words from the first that is no option of its own. */
export function fromSubcommand({ program, args }: Call): string[] {
  return args.slice(skipOptions(args, 0, program === "pnpm" ? PNPM_VALUED : LAUNCHER_VALUED));
}
