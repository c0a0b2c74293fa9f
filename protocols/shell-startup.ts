import { join } from "node:path";
import { homeFolder } from "../src/system/folders.ts";
import type { AgentSettings } from "./decision.ts";
import type { Environment, SettingsSource } from "./protocol.ts";

const DEFINITION = /^[ \t]*(?:eval \$')?(?:function +([\w.+-]+)|([\w.+-]+) *\(\)|alias (?:-- )?([\w.+-]+)=(.*))/gm;
const AUTOLOAD = /\bautoload(?: [+-]\w+)* (\w[\w. +-]*)/g;

/** The files in which the user's shell gets its functions and aliases. */
export function startupFiles(env: Environment): SettingsSource[] {
  const names = env.SHELL?.endsWith("zsh") ? [".zshrc"] : [".bashrc", ".bash_aliases"];
  return names.map((name) => ({ path: join(homeFolder(), name), read: readFunctions }));
}

export function readFunctions(text: string): Partial<AgentSettings> {
  const functions = [...text.matchAll(DEFINITION)].flatMap(([, keyword, plain, alias, value = ""]) => {
    // `alias ls='ls --color=auto'` comes with most systems, and changes nothing off a terminal.
    const onlyColours = value.replace(/^['"]| --color=(auto|tty)['"]$/g, "") === alias;
    return onlyColours ? [] : [keyword ?? plain ?? alias ?? ""];
  });
  const autoloaded = [...text.matchAll(AUTOLOAD)].flatMap(([, names = ""]) => names.split(" "));
  return { functions: [...functions, ...autoloaded] };
}
