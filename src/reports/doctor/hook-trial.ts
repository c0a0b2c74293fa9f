import { homedir } from "node:os";
import type { Installer } from "../../../init/core/installer.ts";
import { answersProbe } from "../../../init/core/prove.ts";
import { targetIn } from "../../../init/core/target.ts";
import { valuesOf } from "../../command/line.ts";
import { readLine } from "../../command/read.ts";
import { isThisProgram } from "./machine.ts";
import type { Registration } from "./registrations.ts";

export interface Trial {
  command: string;
  /** The executable that the command names; null if there is none. */
  binary: string | null;
  /** Null if the command was not run. */
  answers: boolean | null;
}

/** Tries a registered command. A project's is never run: where it names this program, rtk's own command stands in. */
export function tryHook(command: string, file: Registration, probe: NonNullable<Installer["probe"]>): Trial {
  const variables = { HOME: homedir(), ...file.variables };
  const binary = programsIn(command, { ...process.env, ...variables }).find((found) => found !== null) ?? null;
  if (!file.project) return { command, binary, answers: answersProbe(probe, command, variables) };
  const isOurs = binary !== null && isThisProgram(binary);
  return { command, binary, answers: isOurs ? answersProbe(probe, probe.command(targetIn(undefined))) : null };
}

/** Each executable that stands before the word `hook`, as a shell would find it. */
function programsIn(command: string, env: NodeJS.ProcessEnv): (string | null)[] {
  return readLine(command).commands.flatMap((part) => {
    const word = part.words[valuesOf(part).indexOf("hook") - 1];
    if (!word) return [];
    const expand = (text: string): string =>
      text.replace(/^~(?=\/)/, "$HOME").replace(/\$\{?(\w+)\}?/g, (_, name) => env[name] ?? "");
    return [Bun.which(word.literal ? word.value : expand(word.value))];
  });
}
