import { programWords, startsJob, wrappedProgram } from "../rtk-arguments.ts";
import { baseName, skipOptions, WRAPPERS, type Wrapper } from "../wrappers.ts";
import { plain, UNKNOWN } from "./marks.ts";

/** What a command goes on to run: another command, or shell code. */
export type Launch =
  | { kind: "command"; argv: string[]; assignments?: string[]; folder?: string | undefined }
  | { kind: "code"; code: string; parameters: string[] };

const NO_VALUES = { valued: /^$/ };
const LAUNCHERS = new Map<string, Wrapper>([
  ...WRAPPERS,
  ["sudo", { valued: /^(-[A-Za-z]*[ughpCDRTUrt]|--(user|group|host|prompt|chdir|chroot|role|type))$/ }],
  ["doas", { valued: /^-[uC]$/ }],
  ["exec", { valued: /^-a$/ }],
  ["time", { valued: /^(-[fo]|--format|--output)$/ }],
  ["ionice", { valued: /^-[cn]$/ }],
  ["stdbuf", { valued: /^-[ioe]$/ }],
  ["flock", { valued: /^-[wE]$/, operands: 1 }],
  ...["command", "builtin", "nohup", "setsid", "busybox", "noglob"].map((name) => [name, NO_VALUES] as const),
]);
const SHELL = /^(ba|da|z|k|a)?sh$/;
const XARGS_VALUED = /^(-[0rtpx]*[adEILnPs]|--(arg-file|delimiter|max-args|max-procs|max-chars))$/;

/** `input` is what the command reads. */
export function launchesOf(argv: readonly string[], input: string): Launch[] {
  const words = argv.map(plain);
  const name = baseName(words[0] ?? "");
  if (SHELL.test(name)) return shell(argv, words, input);
  if (name === "xargs") return [xargs(argv, words, input)];
  if (name === "find") return findActions(argv);
  if (name === "rtk") return rtk(argv, words);
  if (name === "watch") return [code(argv.slice(skipOptions(words, 1, /^(-n|--interval)$/)).join(" "))];
  if (name === "su") return [code(argv[words.findIndex((word) => /^(-l?c|--command)$/.test(word)) + 1 || -1] ?? input)];
  const launcher = LAUNCHERS.get(name);
  return launcher ? wrapped(name, launcher, argv, words, input) : [];
}

const code = (text: string, parameters: string[] = []): Launch => ({ kind: "code", code: text, parameters });

function wrapped(name: string, launcher: Wrapper, argv: readonly string[], words: string[], input: string): Launch[] {
  const end = skipOptions(words, 1, launcher.valued);
  const options = words.slice(1, end);
  if (name === "command" && options.some((option) => /v/i.test(option))) return [];
  const split = name === "env" ? options.indexOf("-S") : -1;
  if (split !== -1) return [code(argv.slice(split + 2).join(" "))];

  const rest = argv.slice(end + (launcher.operands ?? 0));
  const program = rest.findIndex((word) => !/^\w+=/.test(word));
  const chdir = name === "env" ? /(?:^| )(?:-C ?|--chdir[= ])(\S+)/ : /(?:^| )(?:-D ?|--chdir[= ])(\S+)/;
  const folder = chdir.exec(options.join(" "))?.[1];
  if (program === -1)
    return name === "sudo" && options.some((option) => /^-\w*[is]$/.test(option)) ? [code(input)] : [];
  return [{ kind: "command", argv: rest.slice(program), assignments: rest.slice(0, program), folder }];
}

function shell(argv: readonly string[], words: string[], input: string): Launch[] {
  const asOptions = words.map((word) => word.replace(/^\+/, "-"));
  const end = skipOptions(asOptions, 1, /^(-[a-zA-Z]*[oO]|--rcfile|--init-file)$/);
  const letters = words.slice(1, end).filter((word) => /^-[a-zA-Z]+$/.test(word));
  const has = (letter: string): boolean => letters.some((option) => option.includes(letter));
  if (has("n")) return [];
  const strict = has("u") ? "set -u; " : "";
  if (has("c")) return [code(strict + (argv[end] ?? ""), argv.slice(end + 2))];
  return end === argv.length || has("s") ? [code(strict + input, argv.slice(end))] : [];
}

function xargs(argv: readonly string[], words: string[], input: string): Launch {
  const end = skipOptions(words, 1, XARGS_VALUED);
  const command = argv.slice(end);
  const items = input.split(/\s+/).filter(Boolean);
  const placeholder = /(?:^| )-[0rtpx]*I ?(\S+)/.exec(words.slice(1, end).join(" "))?.[1];
  if (!placeholder) return { kind: "command", argv: [...(command.length > 0 ? command : ["echo"]), ...items] };
  const fill = (word: string): string[] =>
    word.includes(placeholder) ? items.map((item) => word.replaceAll(placeholder, () => item)) : [word];
  return { kind: "command", argv: command.flatMap(fill) };
}

function findActions(argv: readonly string[]): Launch[] {
  const launches: Launch[] = [];
  let action: string[] | undefined;
  for (const word of argv) {
    if (action && (word === ";" || word === "+")) action = undefined;
    else if (action) action.push(word.replaceAll("{}", UNKNOWN));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      action = [];
      launches.push({ kind: "command", argv: action, folder: word.endsWith("dir") ? UNKNOWN : undefined });
    }
  }
  return launches;
}

function rtk(argv: readonly string[], words: string[]): Launch[] {
  if (startsJob(words.slice(1))) return [{ kind: "command", argv: argv.slice(3) }];
  const wrapped = wrappedProgram(words.slice(1));
  return wrapped ? [{ kind: "command", argv: programWords(wrapped, argv.slice(1), String) }] : [];
}
