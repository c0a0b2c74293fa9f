import { trimmingExcerpt } from "../parts/excerpts.ts";
import { at, formatOf } from "../parts/steps.ts";

const PROGRESS =
  /^ {2,3}(?:Creating an optimized|Running TypeScript|Collecting (?:page data|build traces)|Generating static pages|Finalizing page).{0,60}(?:\.\.\.|\) )$/;
const FINISHED = /^(?: ?✓ | {2,3}Finished |Route \()/;

export const next = formatOf("next", [/^ {0,3}(?:▲ Next\.js \d|Generating static pages )/], () => [
  // A stage that nothing has followed stays: it says where the build stands, or where it broke.
  at(PROGRESS, (page) => {
    const following = page.peek(1) || (page.peek(2) ?? "");
    if (PROGRESS.test(following) || FINISHED.test(following)) page.drop();
  }),
  trimmingExcerpt,
]);
