import type { Format } from "./core/format.ts";

/** The formats that are recognised by their content, behind `npm test`, `make`, a script or `| tail`. */
export const RECOGNISED: readonly Format[] = [
  // Tests
  // Builds and linters
  // Installs
  // git, listings and searches
  // Containers, logs and data
];
