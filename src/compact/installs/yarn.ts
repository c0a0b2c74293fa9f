import { at, dropping, formatOf } from "../parts/steps.ts";

/** Yarn 1. */
export const yarn = formatOf("yarn", [/^yarn \w{1,20} v1\.\d/], () => [
  dropping(/^\[\d\/\d\] (?:(?:Resolving|Fetching|Building fresh) packages|Linking dependencies)\.\.\.$/),
  dropping(/^info Visit https:\/\/yarnpkg\.com\/\S+ for documentation about this command\.$/),
  // `yarn add` lists the direct dependencies, and then all that came with them.
  at(/^info All dependencies$/, (page) => page.omit(1 + page.count(/^[├└]─ \S+$/, 1))),
]);
