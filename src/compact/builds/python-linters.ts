import { groupingByPath } from "../parts/by-path.ts";
import { at, atEveryLine, formatOf } from "../parts/steps.ts";

/** mypy's messages, and those of pylint, flake8 and ruff's concise format. */
const MESSAGE = /^([^\s:]{1,500}\.pyi?):(\d+:(?:\d+:)? (?:error: |note: |[A-Z]{1,5}\d{3,4}:? ).*)$/;

/** pylint names a module above messages that each name its file. */
const moduleBanner = at(/^\*{13} Module /, (page) => {
  if (MESSAGE.test(page.peek(1) ?? "")) page.drop();
});

export const pythonMessages = formatOf(
  "python-messages",
  [/^(?:[^\s:]{1,500}\.pyi?:\d+:(?:\d+:)? (?:error: |[A-Z]{1,5}\d{3,4}:? )|\*{13} Module )/],
  () => [
    moduleBanner,
    atEveryLine(
      groupingByPath((line) => {
        const found = MESSAGE.exec(line);
        return found ? { heading: found[1] ?? "", rest: found[2] ?? "" } : undefined;
      }),
    ),
  ],
);

const RUFF_RULE = /^[A-Z]{1,5}\d{3,4} \S/;
const RUFF_PLACE = /^ +--> ([^\s:]+\.pyi?:(\d+):\d+)$/;
const GUTTER = /^[ \d]{2,9}[|+-](?: |$)/;
const UNLABELLED = /^ +\|[ |_^/-]*$/;

/** Of ruff's excerpt, the flagged line and any label stay. The preview of a fix goes: `help:` says what it does. */
const ruffDiagnostic = at(RUFF_RULE, (page) => {
  const [, place, number] = RUFF_PLACE.exec(page.peek(1) ?? "") ?? [];
  if (!place) return;
  page.restate(2, `${place}: ${page.line}`);
  while (GUTTER.test(page.line)) {
    const source = /^ *(\d+) /.exec(page.line)?.[1];
    const labelled = /^ +\|/.test(page.peek(1) ?? "") && !UNLABELLED.test(page.peek(1) ?? "");
    if (UNLABELLED.test(page.line)) page.drop();
    else if (source === undefined || source === number || labelled) page.keep();
    else page.omit();
  }
  if (page.line.startsWith("help: ")) {
    page.keep();
    page.omit(page.count(GUTTER));
  }
  if (page.line === "") page.drop();
});

export const ruff = formatOf("ruff", [RUFF_RULE], () => [ruffDiagnostic]);
