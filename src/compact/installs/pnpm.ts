import { at, dropping, formatOf } from "../parts/steps.ts";

const PROGRESS = /^Progress: resolved \d+, reused \d+, downloaded \d+, added \d+$/;

export const pnpm = formatOf("pnpm", [/^(?:Progress: resolved \d|Packages: [+-]\d)/], () => [
  dropping(PROGRESS),
  at(/^[+-]+$/, (page) => {
    if (page.peek(-1)?.startsWith("Packages: ")) page.drop();
  }),
]);
