/** Lines of which the first may start as its neighbours do. The others belong under it. */
export type Block = readonly string[];

export interface Sharing {
  /** The starts of a line that could be said once. */
  startsOf(line: string): string[];
  heading(start: string): string;
}

/** Ends the reach of a heading, unless another heading does. */
export const END = "[end]";
/** Characters that a heading must save beyond its own length: a line is easier to use whole. */
const COST_OF_A_HEADING = 70;
const SHORTEST_FOLDER = 8;
const LONGEST_START = 400;

/** The folders that a path lies in. A name that starts with a digit keeps its folder, or it could pass for a line number. */
export const FOLDERS: Sharing = {
  startsOf(line) {
    const path = /^[^:{\x00-\x1f]*/.exec(line.slice(0, LONGEST_START))?.[0] ?? "";
    const ends = [...path.matchAll(/\/(?=[^\d\s/[-])/g)].map(({ index }) => index + 1);
    return ends.filter((end) => end >= SHORTEST_FOLDER).map((end) => path.slice(0, end));
  },
  heading: (folder) => `[paths in ${folder}]`,
};

/** The folder that all of the paths lie in, with its slash. */
export function commonFolder(paths: readonly string[]): string {
  let folder = paths[0]?.replace(/[^/]+$/, "") ?? "";
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}

/** Whatever `pattern` matches at the start of a line, such as the name of a task or a service. */
export const prefixes = (pattern: RegExp): Sharing => ({
  startsOf: (line) => pattern.exec(line)?.slice(0, 1) ?? [],
  heading: (prefix) => `[prefix "${prefix}"]`,
});

/** The best way found to write the blocks before `end`, as a chain of runs. */
interface Run {
  start: string;
  end: number;
  saved: number;
  earlier: Run | undefined;
}

/** Says a start once for each run of blocks that share it, where that saves most. Order is kept, and nothing is lost. */
export function sayingStartsOnce(blocks: readonly Block[], { startsOf, heading }: Sharing): string[] {
  let best: Run = { start: "", end: 0, saved: 0, earlier: undefined };
  let open = new Map<string, Run>();
  for (const [index, [line = ""]] of blocks.entries()) {
    const before = best;
    const extended = new Map<string, Run>();
    best = { start: "", end: index + 1, saved: before.saved, earlier: before };
    for (const start of startsOf(line)) {
      const begun = { saved: before.saved - COST_OF_A_HEADING - start.length, earlier: before };
      const ongoing = open.get(start);
      const { saved, earlier } = ongoing && ongoing.saved >= begun.saved ? ongoing : begun;
      const run = { start, end: index + 1, saved: saved + start.length, earlier };
      extended.set(start, run);
      if (run.saved > best.saved) best = run;
    }
    open = extended;
  }
  const runs: Run[] = [];
  for (let run = best; run.earlier; run = run.earlier) runs.push(run);
  return runs.reverse().flatMap(({ start, end, earlier }, index) => {
    const lines = blocks
      .slice(earlier?.end, end)
      .flatMap(([first = "", ...rest]) => [first.slice(start.length), ...rest]);
    return start === "" ? lines : [heading(start), ...lines, ...(runs[index + 1]?.start ? [] : [END])];
  });
}

/** The same, for lines that each stand alone. */
export const sharingStarts = (lines: readonly string[], sharing: Sharing): string[] =>
  sayingStartsOnce(
    lines.map((line) => [line]),
    sharing,
  );
