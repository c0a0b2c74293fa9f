import { at, formatOf } from "../parts/steps.ts";

/** The commit, an earlier path, the author and the date; then the line's number and its exact text. */
export const BLAMED =
  /^(\^?[\da-f]{7,64})( [^(]{0,400})\((.{1,100}? \d{4}-\d\d-\d\d(?: [\d:]{8} [+-]\d{4})?) +(\d+\).*)$/s;

/** `git blame`, with a commit named once for its run of lines, and its author and date once in all. */
export const gitBlame = formatOf("git.blame", [], () => [
  at(BLAMED, (page) => {
    const described = new Set<string>();
    let previous: string | undefined;
    for (let found = BLAMED.exec(page.rawLine); found; found = BLAMED.exec(page.rawLine)) {
      const [, commit, path, author, text = ""] = found;
      const origin = `${commit}${path}${author}`.replace(/ +/g, " ");
      if (origin !== previous) page.note(`[${described.has(origin) ? `${commit}${path}`.trimEnd() : origin}]`);
      described.add(origin);
      previous = origin;
      page.restate(1, text);
    }
  }),
]);
