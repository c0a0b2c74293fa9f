import { resolve } from "node:path";
import { readArgv } from "../../command/launchers.ts";
import type { Command } from "../../command/line.ts";
import { valuesOf } from "../../command/line.ts";
import { readLine } from "../../command/read.ts";
import { isRelay, printsData } from "../../compact/commands/kinds.ts";
import { isNeverStored, selectForCommand, selectForRun } from "../../compact/select.ts";
import type { Config } from "../../config/config.ts";

/** A test, build, lint or install. The status of a search or a file read says nothing about the work. */
export interface Check {
  folder: string;
  /** Past `timeout`, `npx` and their like, which do not make it another check. */
  words: string[];
}

/** The checks that all passed if the command ended with 0, and of which any may have failed otherwise. */
export function checksIn(command: readonly string[] | string, cwd: string, config: Config): Check[] {
  if (typeof command !== "string") return asCheck(selectForRun(readArgv(command), config), cwd);
  const line = readLine(command);
  const commands = line.problem || isNeverStored(line, config) ? [] : line.commands.filter(({ nested }) => !nested);
  const first = firstThatDecides(commands, command);
  let folder = cwd;
  return commands.flatMap((each, index) => {
    const argv = valuesOf(each);
    if (argv[0] === "cd") folder = resolve(folder, argv.at(-1) ?? "");
    return index >= first ? asCheck(selectForCommand(each, config), folder) : [];
  });
}

function asCheck(match: ReturnType<typeof selectForRun>, folder: string): Check[] {
  if (!match || match.rule.exact || printsData(match.call) || isRelay(match.call)) return [];
  return [{ folder, words: [match.call.program, ...match.call.args] }];
}

/** A line's status is that of its last chain of `&&`. `npm test | tail` and `npm test; ls` tell nothing of the test. */
function firstThatDecides(commands: readonly Command[], line: string): number {
  const hides = ({ end, pipeline, background }: Command, index: number): boolean => {
    const next = commands[index + 1];
    const gap = line.slice(end, next?.start).trim();
    return (
      !pipeline ||
      pipeline.negated ||
      pipeline.after === "||" ||
      background ||
      !(next ? gap === "&&" : /^[\s;)}]*(#.*)?$/.test(gap))
    );
  };
  return commands.findLastIndex(hides) + 1;
}
