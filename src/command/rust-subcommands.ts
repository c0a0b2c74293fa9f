import type { WrappedProgram } from "./rtk-arguments.ts";

// The Rust rtk's subcommands, each translated into the plain program that does its job.

type Translation = (args: readonly string[], from: number) => WrappedProgram | undefined;

const NODE_LINTERS = /^(eslint|biome|oxlint|stylelint)$/;
const OTHER_LINTERS = /^(ruff|pylint|mypy|flake8|golangci-lint)$/;
/** Starts a project's own copy of a tool, and never downloads one. */
export const NPX = ["npx", "--no", "--"];

export const indicesFrom = (args: readonly string[], from: number): number[] => [...args.keys()].slice(from);

/** `rtk test cargo test`, or with the command as one string. */
const runsCommand: Translation = (args, from) => {
  const kept = indicesFrom(args, args[from] === "--" ? from + 1 : from);
  const program = args[kept[0] ?? -1];
  if (program === undefined || program.startsWith("-")) return undefined;
  const isLine = kept.length === 1 && /[\s;|&]/.test(program);
  return { lead: isLine ? ["sh", "-c"] : [], kept, compact: true, rule: isLine ? "any.by-content" : undefined };
};

/** Splits a file reader's arguments. Options that would drop parts of a file are accepted and have no effect. */
function readerArguments(args: readonly string[], from: number): { files: number[]; options: Map<string, string> } {
  const files: number[] = [];
  const options = new Map<string, string>();
  for (let index = from; index < args.length; index++) {
    const [name = "", value] = (args[index] ?? "").split("=");
    if (/^(-[lmd]|--(level|max-lines|tail-lines|depth))$/.test(name)) options.set(name, value ?? args[++index] ?? "");
    else if (/^(-n|--(line-numbers|schema|keys-only))$/.test(name)) options.set(name, "");
    else files.push(index);
  }
  return { files, options };
}

const read: Translation = (args, from) => {
  const { files, options } = readerArguments(args, from);
  const numbered = options.has("-n") || options.has("--line-numbers");
  const first = options.get("--max-lines") ?? options.get("-m");
  const last = options.get("--tail-lines");
  const whole = numbered ? ["cat", "-n"] : ["cat"];
  const start = numbered ? ["grep", "-n", "-m", first ?? "", ""] : ["head", "-n", first ?? ""];
  return files.length > 0
    ? { lead: first ? start : last ? ["tail", "-n", last] : whole, kept: files, compact: false }
    : undefined;
};

const readsAs =
  (rule: string): Translation =>
  (args, from) => ({ lead: ["cat"], kept: readerArguments(args, from).files, compact: true, rule });

const lint: Translation = (args, from) => {
  const first = args[from] ?? "";
  const lead = OTHER_LINTERS.test(first) ? [] : NODE_LINTERS.test(first) ? NPX : [...NPX, "eslint"];
  return { lead: first === "" ? [...lead, "."] : lead, kept: indicesFrom(args, from), compact: true };
};

export const RUST_SUBCOMMANDS = new Map<string, { description: string; example: string; translate: Translation }>([
  [
    "read",
    {
      description: "print files exactly (-n, --max-lines N, --tail-lines N)",
      example: "-n src/main.ts",
      translate: read,
    },
  ],
  ["err", { description: "the same as `rtk run`", example: "npm run build", translate: runsCommand }],
  ["test", { description: "the same as `rtk run`", example: "cargo test", translate: runsCommand }],
  ["summary", { description: "the same as `rtk run`", example: "make", translate: runsCommand }],
  [
    "log",
    {
      description: "print a log or stdin with similar lines folded",
      example: "app.log",
      translate: readsAs("service.logs"),
    },
  ],
  [
    "json",
    {
      description: "print JSON, as a digest if it is too large to show",
      example: "big.json",
      translate: readsAs("data.json"),
    },
  ],
  ["lint", { description: "run ESLint, or the linter named, and compact its output", example: "src", translate: lint }],
]);
