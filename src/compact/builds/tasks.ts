import type { Format, Nest, Reader } from "../core/format.ts";
import { detached } from "../core/lines.ts";
import { Page } from "../core/page.ts";
import { prefixes, sharingStarts } from "../parts/shared-start.ts";
import { at, formatOf, omitting } from "../parts/steps.ts";

/** `web:build: ` */
const TURBO = String.raw`(?:[@a-z][\w./-]{0,80}|//):[a-z][\w:.-]{0,60}: `;
/** `packages/web build: ` */
const PNPM = String.raw`[\w.…-]{1,60}/[\w./@-]{1,100} [a-z][\w:-]{0,60}: `;
/** `web-1  | ` */
const COMPOSE = String.raw`[a-zA-Z][\w.-]{0,64}[-_]\d{1,3} {1,64}\| `;
/** `[web] `, as from mise and concurrently. A log level or one of pytest's workers names no task. */
const BRACKETED = String.raw`\[(?![A-Z]+\]|[Ww]arn|[Ee]rr|[Ii]nfo|[Dd]ebug|[Nn]otice|gw\d)[A-Za-z][\w:.-]{0,40}\] `;
const LABEL = new RegExp(`^(?:${[TURBO, PNPM, COMPOSE, BRACKETED].join("|")})`);
const TURBO_LABEL = new RegExp(`^${TURBO}`);
const LABELS = prefixes(LABEL);

const CACHE = /^cache (?:hit|miss|bypass)\b[\w ,()]{0,60} [\da-f]{16} ?$/;
const SCRIPT_BANNER = /^> \S+@\S* \S+(?: \S.*)?$/;
/** Fewer lines in a row may only look as if they had a label. */
const FEWEST_LINES = 3;
const MOST_TASKS = 1000;

/** Lines that each carry the name of a task or a service. What follows the name is read as that task's own output. */
export const labelledLines: Format = {
  id: "labelled-lines",
  signatures: [LABEL],
  start(_, nest) {
    const tasks = new Map<string, ReturnType<Nest>>();
    const taskOf = (label: string): ReturnType<Nest> | undefined => {
      if (nest && !tasks.has(label) && tasks.size < MOST_TASKS)
        tasks.set(detached(label), TURBO_LABEL.test(label) ? nest(turboTask()) : nest());
      return tasks.get(label);
    };
    const readRun = (page: Page): void => {
      const first = labelOf(page.line);
      const known = tasks.has(first) || CACHE.test(page.line.slice(first.length));
      if (!known && page.slice(0, FEWEST_LINES).filter((line) => LABEL.test(line)).length < FEWEST_LINES) return;
      const shown: string[] = [];
      for (let label = first; label !== ""; label = labelOf(page.line)) {
        const lines = page.slice(0, 1 + page.count((line) => line.startsWith(label), 1));
        const texts = lines.map((line) => line.slice(label.length));
        const part = new Page(texts, page.streamSize, page.last && lines.length === page.remaining);
        taskOf(label)?.read(part);
        part.keep(part.remaining);
        page.pass(part);
        for (const line of part.output) shown.push(label + line);
      }
      page.restate(0, sharingStarts(shown, LABELS));
    };
    return {
      steps: [at(LABEL, readRun)],
      summary: (exit) => [...tasks].flatMap(([label, task]) => task.summary(exit).map((line) => label + line)),
    };
  },
};

const labelOf = (line: string): string => LABEL.exec(line)?.[0] ?? "";

/** What turbo and the package manager say before each task. Turbo's totals count the tasks, and name any that failed. */
function turboTask(): Reader {
  let commandFollows = false;
  const readBanner = (page: Page): void => {
    const isBanner = SCRIPT_BANNER.test(page.line);
    if (isBanner || commandFollows) page.omit();
    commandFollows = isBanner;
  };
  const dropPadding = (page: Page): void => {
    if (!page.output.at(-1) || !page.peek(1)) page.drop();
  };
  return { steps: [omitting(CACHE), at(/^> /, readBanner), at(/^$/, dropPadding)] };
}

const SCOPE = /^ {0,3}• Packages in scope: .{200}/;

/** Turbo's own lines. The next one gives the number of packages. */
export const turbo = formatOf("turbo", [SCOPE], () => [omitting(SCOPE)]);
