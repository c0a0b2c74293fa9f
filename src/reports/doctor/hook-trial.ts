import { isPowerShellLine } from "../../../init/core/hook-line.ts";
import type { Installer } from "../../../init/core/installer.ts";
import { answersProbe } from "../../../init/core/prove.ts";
import { targetIn } from "../../../init/core/target.ts";
import { valuesOf } from "../../command/line.ts";
import { readLine } from "../../command/read.ts";
import { homeFolder } from "../../system/folders.ts";
import { isThisProgram } from "./machine.ts";
import type { Registration } from "./registrations.ts";

export interface Trial {
  command: string;
  /** The executable that the command names; null if there is none. */
  binary: string | null;
  /** It names another before that, which is missing. */
  fellBack: boolean;
  /** Null if the command was not run. */
  answers: boolean | null;
}

/** Tries a registered command. A project's is never run: where it names this program, rtk's own command stands in. */
export function tryHook(command: string, file: Registration, probe: NonNullable<Installer["probe"]>): Trial {
  const variables = { HOME: homeFolder(), ...file.variables };
  const programs = programsIn(command, { ...process.env, ...variables });
  const binary = programs.find((found) => found !== null) ?? null;
  const named = { command, binary, fellBack: binary !== null && binary !== programs[0] };
  if (!file.project) return { ...named, answers: answersProbe(probe, command, variables) };
  const isOurs = binary !== null && isThisProgram(binary);
  return { ...named, answers: isOurs ? answersProbe(probe, probe.command(targetIn(undefined))) : null };
}

/** Each executable that stands before the word `hook`, as a shell would find it. */
function programsIn(command: string, env: NodeJS.ProcessEnv): (string | null)[] {
  if (isPowerShellLine(command))
    return [...command.matchAll(/& '((?:[^']|'')*)'/g)].map(([, path = ""]) => Bun.which(path.replaceAll("''", "'")));
  return readLine(command).commands.flatMap((part) => {
    const word = part.words[valuesOf(part).indexOf("hook") - 1];
    if (!word) return [];
    const expand = (text: string): string =>
      text.replace(/^~(?=\/)/, "$HOME").replace(/\$\{?(\w+)\}?/g, (_, name) => env[name] ?? "");
    return [Bun.which(word.literal ? word.value : expand(word.value))];
  });
}
