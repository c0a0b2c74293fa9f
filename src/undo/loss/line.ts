import { isKnown, plain, WILDCARD, withoutEmptyMarks } from "../../command/trace/marks.ts";
import { traceLine } from "../../command/trace/trace.ts";
import { baseName } from "../../command/wrappers.ts";
import { type Bytes, follow, ifReachable, toBytes, toText } from "../../system/byte-paths.ts";
import { combine, type Loss, type LossOf, type Site, uncertain } from "./loss.ts";

/**
 * What a shell line would destroy, as far as its words can be expanded without running anything: literals, known
 * variables, globs and `cd`. Every branch counts, and the folder is taken as it is before the line starts.
 */
export function lineLoss(line: string, site: Site, lossOf: LossOf): Loss {
  const assigned = site.assignments.map((text) => toText(text).split(/=(.*)/s, 2));
  const { runs } = traceLine(line, toText(site.cwd), { ...process.env, ...Object.fromEntries(assigned) });
  const losses = runs.flatMap((run) => {
    // The trace lists what `sudo` or `bash -c` starts as a run of its own.
    const program = baseName(run.argv[0] ?? "");
    const words = program === "rm" ? run.argv.filter(isKnown) : run.argv;
    const knowable = /^(rm|unlink|mv|cp|find|git)$/.test(program) && [run.cwd, ...words].every(isKnown);
    const cwd = knowable && follow("/", toBytes(plain(run.cwd)));
    return cwd ? lossOf(words.flatMap((word) => expanded(word, cwd)).map(toBytes), { ...site, cwd }) : [];
  });
  return uncertain(combine(losses));
}

/** The names that a word's wildcards match, or the word as it stands if there are none. */
function expanded(word: string, cwd: Bytes): string[] {
  if (!word.includes(WILDCARD)) return [plain(word)];
  const pattern = withoutEmptyMarks(word)
    .replace(/(?<!\uE001)[*?[{}\\]|^!/g, "\\$&")
    .replace(/(\uE001\*)+/g, "*")
    .replaceAll(WILDCARD, "");
  const options = { cwd: toText(cwd), onlyFiles: false, followSymlinks: true };
  const names = ifReachable(() => [...new Bun.Glob(pattern).scanSync(options)]) ?? [];
  return names.length > 0 ? names.sort() : [plain(word)];
}
