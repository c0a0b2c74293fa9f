import { type Effect, effectOf } from "../../command/effects.ts";
import { argvOf } from "../../command/launchers.ts";
import type { Line } from "../../command/line.ts";
import { isKnown, plain, WILDCARD, withoutEmptyMarks } from "../../command/marks.ts";
import { type Bytes, follow, ifReachable, toBytes, toText } from "../../system/byte-paths.ts";
import { combine, type Loss, type LossOf, type Site } from "./loss.ts";

/** The commands that xargs starts are listed in a line by themselves. */
const SAVED_FOR: readonly Effect["kind"][] = ["remove", "move", "copy", "permissions", "find"];

/**
 * What a shell line would destroy, as far as its words can be expanded without running anything: literals, known
 * variables, globs and `cd`. Every branch counts, and the folder is taken as it is before the line starts.
 */
export function lineLoss(line: Line, site: Site, lossOf: LossOf): Loss {
  const losses = line.invocations.flatMap((invocation) => {
    const { kind } = effectOf(invocation);
    const words = kind === "remove" ? argvOf(invocation).filter(isKnown) : argvOf(invocation);
    const knowable =
      (SAVED_FOR.includes(kind) || invocation.program === "git") && [invocation.cwd, ...words].every(isKnown);
    const cwd = knowable && follow("/", toBytes(plain(invocation.cwd)));
    return cwd
      ? lossOf(
          [
            ...(invocation.command?.prefix ?? []).map(({ value }) => value),
            ...words.flatMap((word) => expanded(word, cwd)),
          ].map(toBytes),
          { ...site, cwd },
        )
      : [];
  });
  return combine(losses);
}

/** The names that a word's wildcards match, or the word as it stands if there are none. */
export function expanded(word: string, cwd: Bytes): string[] {
  if (!word.includes(WILDCARD)) return [plain(word)];
  const pattern = withoutEmptyMarks(word)
    .replace(/(?<!\uE001)[*?[{}\\]|^!/g, "\\$&")
    .replace(/(\uE001\*)+/g, "*")
    .replaceAll(WILDCARD, "");
  const options = { cwd: toText(cwd), onlyFiles: false, followSymlinks: true };
  const names = ifReachable(() => [...new Bun.Glob(pattern).scanSync(options)]) ?? [];
  return names.length > 0 ? names.sort() : [plain(word)];
}
