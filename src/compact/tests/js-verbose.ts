import { formatOf, keeping } from "../parts/steps.ts";

/** Read before the runners' own formats when a flag has asked for every test's name. */
export const namedPasses = formatOf("js.named-passes", [], () => [keeping(/^ {1,40}[✓✔] /)]);
