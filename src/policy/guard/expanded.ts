import type { Config } from "../../config/config.ts";
import { toText } from "../../system/byte-paths.ts";
import { Denied, type Inspect } from "../../undo/loss/loss.ts";
import { refusalOf } from "./built-ins.ts";

/** A named save learns what globs, `find` and `xargs` really run. The built-in rules get to see that too. */
export function guardExpanded({ guard }: Config): Inspect {
  // Whether the guard is on was settled where the model has no say.
  const env = { ...process.env, RTK_SAFE_COMMANDS: "1" };
  return (words, folder) => {
    const denial = refusalOf(words.map(toText), { cwd: toText(folder), env, guard });
    if (denial) throw new Denied(denial);
  };
}
