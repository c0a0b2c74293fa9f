import { toText } from "../system/byte-paths.ts";
import { checkStore } from "../undo/upkeep/check-store.ts";
import { count, oneLine, shortened, someOf } from "../undo/words.ts";
import { findPlace } from "./place.ts";

/** `rtk doctor --check-store`. */
export async function reportOnStore(asJson: boolean): Promise<void> {
  await findPlace();
  const { steps, pieces, damage } = checkStore();
  process.exitCode = damage.length > 0 ? 1 : 0;
  if (asJson) {
    const rows = damage.map(({ project, problem, step }) => ({
      project: toText(project),
      problem,
      step: step && { ...step, paths: step.paths.map(toText) },
    }));
    return console.log(JSON.stringify({ version: 1, ok: damage.length === 0, steps, pieces, damage: rows }, null, 2));
  }
  for (const [project, some] of Map.groupBy(damage, (item) => item.project)) {
    console.log(oneLine(toText(project)));
    for (const { problem, step } of some) {
      const subject = step ? `${step.id}  ${step.command ? `${shortened(step.command)}: ` : ""}` : "";
      console.log(`  ${subject}${problem}${step?.paths.length ? ` (${someOf(step.paths, project)})` : ""}`);
    }
  }
  const verdict = damage.length > 0 ? "All that is not named above can still be undone." : "Nothing is damaged.";
  console.log(`Checked ${count(steps, "step")} and ${count(pieces, "piece")} of content. ${verdict}`);
}
