import type { Page } from "../core/page.ts";
import { trimmingExcerpt } from "../parts/excerpts.ts";
import { at, between, dropping, formatOf, restating } from "../parts/steps.ts";

const LOCATION = /^ {1,8}--> \S.{0,400}\.rs:\d+:\d+$/;
const LINT_LINK = /^ += help: for further information visit https:\/\/rust-lang\.github\.io\/rust-clippy\/[^#]+#(\w+)$/;
const LINT_NOTE = /^ += note: `(#\[\w+\([\w:]+\)\])`(?: \(part of `[^`]+`\))? on by default$/;
const HINT =
  /^(?:For more information about (?:this|an) error, try `rustc --explain E\d+`\.|Some errors have detailed explanations: [E\d, .]+)$/;

/** Diagnostics of rustc and Clippy. */
export const rustc = formatOf("rustc", [LOCATION], () => [
  between(
    [LOCATION],
    /^$/,
    trimmingExcerpt,
    at(LINT_LINK, nameClippyLint),
    restating(LINT_NOTE, "  = $1"),
    dropping(/^ += help: to override `-D warnings` add `#\[allow\([\w:]+\)\]`$/),
  ),
  dropping(HINT),
  restating(
    /^(warning: `[\w-]+` \([^)]+\) generated \d+ warnings?(?: \(\d+ duplicates?\))?) \(run `cargo [^`]+` to apply \d+ suggestions?\)$/,
    "$1",
  ),
]);

/** Only a lint's first finding has a note with its name. The later ones have it in the link alone. */
function nameClippyLint(page: Page): void {
  const lint = LINT_LINK.exec(page.line)?.[1];
  if (page.peek(1)?.includes(`(clippy::${lint})`)) page.drop();
  else page.restate(1, `  = clippy::${lint}`);
}
