import type { FormatStep } from "../core/format.ts";
import { shortRun } from "../parts/short-run.ts";
import { at, atEveryLine, formatOf, omitting } from "../parts/steps.ts";

const RULER = /^(?:={70}|-{70})$/;
const FAILURE = /^(?:ERROR|FAIL|UNEXPECTED SUCCESS): \S+ \(/;
const TOTAL = /^Ran (\d+) tests? in [\d.]+s$/;
const PASSED = /^\w+ \([\w.]+\) \.\.\. ok$/;
const TEST = /^\w+ \([\w.]+\)$/;

/** A ruler is unittest's own only next to a failure's name or the total; a program may print the same. */
const ruler = atEveryLine((page) => {
  const blanks = page.line === "" ? Number(page.peek(1) === "") + 1 : 0;
  if (!RULER.test(page.peek(blanks) ?? "")) return;
  const next = page.peek(blanks + 1) ?? "";
  if (FAILURE.test(next) || TOTAL.test(next) || next.startsWith("Traceback (")) page.drop(blanks + 1);
});

const total = at(TOTAL, (page) => {
  if (page.peek(1) === "") page.restate(2, page.line);
});

/** The marks say nothing that the report after them does not. */
const marks = at(/^[.sxuEF]+$/, (page) => {
  if (RULER.test(page.peek(1) ?? "")) page.drop();
});

function omittingPasses(): FormatStep[] {
  const isShort = shortRun(/ \.\.\. ok$/, TOTAL);
  return [
    at(PASSED, (page) => {
      if (!isShort(page)) page.omit();
    }),
    // A test with a docstring takes two lines.
    at(TEST, (page) => {
      if (page.peek(1)?.endsWith(" ... ok") && !isShort(page)) page.omit(2);
    }),
  ];
}

export const unittest = formatOf(
  "unittest",
  [/^(?:={70}$|-{70}$|[.sxuEF]{10,}$|test\w* \([\w.]+\)(?:$| \.\.\. ))/],
  () => [omittingPasses(), marks, ruler, total],
);

const DJANGO_SET_UP =
  /^(?:(?:Cloning|Destroying|Preserving) test database for alias '\w+'(?: \('[^']*'\))?\.\.\.$|Found [1-9]\d* test\(s\)\.$|System check identified no issues \(\d+ silenced\)\.$|Importing application \w+$|Skipping setup of unused database\(s\): )/;
const DJANGO_SCHEMA =
  /^(?:Operations to perform:|Synchronizing apps without migrations:|Running migrations:| {2}(?:Synchronize unmigrated apps: .*|Apply all migrations: .*|Creating tables\.\.\.|No migrations to apply\.|Applying [\w.]+\.\.\. OK)| {4}(?:Creating table \w+|Running deferred SQL\.\.\.))$/;

/** Starts only at a line about tests: after `manage.py migrate`, the same lines are the answer. */
export const djangoTests = formatOf(
  "django-tests",
  [
    /^(?:(?:Creating|Cloning|Destroying|Using existing) test database for alias '|Testing against Django installed in '|Found \d+ test\(s\)\.$)/,
  ],
  () => [omitting(DJANGO_SET_UP), omitting(DJANGO_SCHEMA)],
);

const BUILT_IN_MIGRATION = /^ {2}Applying (?:admin|auth|contenttypes|sessions)\.\d{4}_\w+\.\.\. OK$/;

/** Every new database starts with the migrations of Django's own apps. */
export const djangoMigrations = formatOf("django-migrations", [BUILT_IN_MIGRATION], () => [
  omitting(BUILT_IN_MIGRATION),
]);
