import type { LaunchedCall } from "../launchers.ts";
import { isKnown } from "../marks.ts";

/** A variable's value in the text of a `.env` file. */
export function valueIn(envFile: string | undefined, name: string): string | undefined {
  const assignment = new RegExp(String.raw`^[ \t]*(?:export )?${name}[ \t]*=[ \t]*(?:"(.*?)"|'(.*?)'|(\S*))`, "gm");
  const [, ...values] = [...(envFile ?? "").matchAll(assignment)].at(-1) ?? [];
  return values.find((value) => value !== undefined);
}

/** A variable as a program gets it: from `env`, `docker -e` and their like, from the shell, or from a launcher's env file. */
export function launcherVariable(
  { assignments, launchers }: LaunchedCall,
  name: string,
  inherited: string | undefined,
  read: (path: string) => string | undefined,
): string | undefined {
  const given = (...names: string[]): string[] =>
    launchers.flatMap(({ options }) => names.flatMap((option) => options.get(option) ?? []));
  const assigned = [...assignments, ...given("env", "variable")].findLast((text) => text.startsWith(`${name}=`));
  if (assigned) return assigned.slice(name.length + 1);
  if (inherited !== undefined && isKnown(inherited)) return inherited;
  return given("env-file").flatMap((path) => valueIn(read(path), name) ?? [])[0] ?? inherited;
}
