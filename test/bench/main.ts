// `npm run bench [-- PART...]` prints each figure as a table row, and ends with 1 if a target is missed.
import { estimator, linearity, throughput } from "./filters.ts";
import { lines } from "./lines.ts";
import { review } from "./review.ts";
import { startup } from "./startup.ts";
import { gigabyte, memory } from "./streams.ts";
import { undo, undoHuge } from "./undo.ts";
import { undoRevert } from "./undo-revert.ts";
import { undoSpace } from "./undo-space.ts";
import { workloads } from "./workloads.ts";

const PARTS = {
  startup,
  lines,
  gigabyte,
  memory,
  throughput,
  linearity,
  estimator,
  workloads,
  undo,
  undoHuge,
  undoSpace,
  undoRevert,
  review,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`no part is called ${unknown}; choose from ${Object.keys(PARTS).join(", ")}`);

console.log("| Measure | Result | Target | |\n|---|---|---|---|");
for (const name of names) await PARTS[name]();
