import { readLine } from "../../src/command/read.ts";
import { compactWhole } from "../../src/compact/core/compactor.ts";
import { loadPlan } from "../../src/compact/plan.ts";
import { selectForLine, selectForRun } from "../../src/compact/select.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";

export const RECALL_ID = "abc123";
export const RECALL_LINE = /^\[\d+ lines? (left out|shortened).*\] rtk recall \w+$/m;

export function memoryArchive() {
  const chunks = [];
  return {
    append: (bytes) => chunks.push(Buffer.from(bytes)) && RECALL_ID,
    close() {},
    stored: () => Buffer.concat(chunks),
  };
}

/** The plan that `rtk compact --command LINE` would use; undefined if it would leave the output alone. */
export async function planFor(line, config = DEFAULT_CONFIG) {
  const matches = selectForLine(readLine(line), config, selectForRun);
  return matches.length > 0 ? loadPlan(matches) : undefined;
}

/** What the model sees of an output. */
export async function compact(line, output, exit = 0, config = DEFAULT_CONFIG) {
  const plan = await planFor(line, config);
  return plan ? compactWhole(plan, memoryArchive(), Buffer.from(output), exit).bytes.toString() : String(output);
}
