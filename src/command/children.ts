import { actionsOf, type Find, runsBesideMatch } from "./effects/find.ts";
import { commandsFor, type Xargs } from "./effects/xargs.ts";
import { effectOf } from "./effects.ts";
import { type Arguments, hasAny, lastValue, readArguments, type Syntax } from "./flags.ts";
import type { LaunchedCall } from "./launchers.ts";
import { argvOf, readLeadingOptions } from "./launchers.ts";
import { UNKNOWN } from "./marks.ts";
import { programWords, startsJob, wrappedProgram } from "./rtk-arguments.ts";

/** What a program goes on to run, where that is not simply the rest of its words (launchers.ts). */
export type Child =
  | { kind: "command"; words: string[]; folder?: string | undefined; isTail?: boolean }
  | { kind: "code"; code: string; parameters: string[]; remote?: boolean };

export const SHELL = /^(ba|da|z|k|a)?sh$/;
const SSH: Syntax = { options: [..."BbcDEeFIiJLlmOoPpQRSWw"].map((letter) => `${letter} ${letter}=`), inOrder: true };

/** `input` is what the program reads. */
export function childrenOf(call: LaunchedCall, input: string): Iterable<Child> {
  const args = argvOf(call).slice(1);
  /** The same operands, with their marks. */
  const marked = ({ operands }: Arguments): string[] => args.slice(args.length - operands.length);
  const after = (option: RegExp): string | undefined => args[call.args.findIndex((arg) => option.test(arg)) + 1 || -1];
  if (SHELL.test(call.program)) return shell(call.args, marked, input);
  const effect = effectOf(call);
  if (effect.kind === "xargs") return xargsCommands(effect, input);
  if (effect.kind === "find") return findCommands(effect);
  switch (call.program) {
    case "rtk": {
      const wrapped = wrappedProgram(call.args);
      const words = startsJob(call.args) ? args.slice(2) : wrapped && programWords(wrapped, args, String);
      return words ? [{ kind: "command", words, isTail: !wrapped?.lead.length }] : [];
    }
    case "watch":
      return [code(marked(readArguments(call.args, { options: ["interval n="], inOrder: true })).join(" "))];
    case "su":
      return [code(after(/^(-l?c|--command)$/) ?? input)];
    case "flock":
      return [code(after(/^(-c|--command)$/) ?? "")];
    case "sudo":
      return hasAny(readLeadingOptions(call), "i", "s") ? [code(input)] : [];
    case "env": {
      const read = readLeadingOptions(call);
      return hasAny(read, "split-string") ? [code([lastValue(read, "split-string"), ...marked(read)].join(" "))] : [];
    }
    case "ssh": {
      const pastHost = readArguments(readArguments(call.args, SSH).operands.slice(1), SSH);
      return [{ kind: "code", code: marked(pastHost).join(" ") || input, parameters: [], remote: true }];
    }
    case "fly":
    case "flyctl":
    case "gcloud":
    case "vagrant": {
      const read = readArguments(args, { options: ["command C=", "command c="] });
      const command = call.args.includes("ssh") && lastValue(read, "command");
      return command ? [{ kind: "code", code: command, parameters: [], remote: true }] : [];
    }
    default:
      return [];
  }
}

const code = (text: string, parameters: string[] = []): Child => ({ kind: "code", code: text, parameters });

/** `+o name` takes a value as `-o name` does, but turns nothing on. */
export const readShellOptions = (args: readonly string[]): Arguments =>
  readArguments(
    args.map((arg) => arg.replace(/^\+\w*?([oO]?)$/, "-_$1")),
    { options: ["option o=", "shopt O=", "rcfile=", "init-file="], inOrder: true },
  );

function shell(args: readonly string[], marked: (read: Arguments) => string[], input: string): Child[] {
  const read = readShellOptions(args);
  const operands = marked(read);
  if (hasAny(read, "n")) return [];
  const strict = hasAny(read, "u") ? "set -u; " : "";
  if (hasAny(read, "c")) return [code(strict + (operands[0] ?? ""), operands.slice(2))];
  return operands.length === 0 || hasAny(read, "s") ? [code(strict + input, operands)] : [];
}

function* xargsCommands(xargs: Xargs, input: string): Generator<Child> {
  for (const words of commandsFor(xargs, xargs.listFile === undefined ? input : UNKNOWN))
    yield { kind: "command", words };
}

const findCommands = (find: Find): Child[] =>
  actionsOf(find)
    .filter(({ does }) => does === "run")
    .map((action) => ({
      kind: "command",
      words: action.command.map((word) => word.replaceAll("{}", UNKNOWN)),
      folder: runsBesideMatch(action) ? UNKNOWN : undefined,
    }));
