import { ifWhole } from "../store/steps.ts";
import type { DiskPath } from "../system/disk-path.ts";
import { textFinder } from "../undo/views/search.ts";
import { ownChanges } from "../undo/views/summary.ts";
import type { SearchResults } from "./api.ts";
import type { ReviewedProject } from "./project.ts";
import { nameOf, pathInAddress, stepRow } from "./rows.ts";
import { promptOf } from "./scopes.ts";

const MOST_OF_A_KIND = 50;

/** Names, commands and prompts match in either case. Content matches exactly, as with `rtk undo --grep`. */
export function search(text: string, project: ReviewedProject): SearchResults {
  const { root } = project;
  const log = project.log();
  const has = (words = ""): boolean => words.toLowerCase().includes(text.toLowerCase());
  const named = (path: DiskPath): { path: string; name: string } => ({
    path: pathInAddress(path, root),
    name: nameOf(path, root),
  });
  const steps = log.steps.map((logged) => {
    const step = ifWhole(logged);
    const changes = ownChanges(step?.files ?? []).filter(
      ({ before, after }) => before.kind !== "folder" && after.kind !== "folder",
    );
    return { logged, step, changes };
  });

  const byPath = Map.groupBy(
    steps.flatMap(({ changes }) => changes),
    ({ path }) => path,
  );
  const files = [...byPath]
    .map(([path, { length }]) => ({ ...named(path), steps: length }))
    .filter(({ name }) => has(name));

  const find = textFinder(text, log);
  const edits = steps
    .values()
    .map(({ logged, changes }) => ({ logged, findings: find(changes) }))
    .filter(({ findings }) => findings.length > 0)
    .take(MOST_OF_A_KIND + 1)
    .map(({ logged, findings }) => ({ step: stepRow(logged, log), files: findings.map(({ path }) => named(path)) }))
    .toArray();

  const firstOfPrompt = new Map(log.steps.map((logged) => [promptOf(logged), logged]));
  const mentions = steps.flatMap(({ logged, step }) => {
    const beginsPrompt = promptOf(logged) && firstOfPrompt.get(promptOf(logged)) === logged;
    const kind =
      beginsPrompt && has(step?.promptText) ? "prompt" : logged.kind !== "write" && has(step?.command) && "step";
    return kind ? { step: stepRow(logged, log), scope: `${kind}/${logged.id}` as const } : [];
  });

  const first = <Item>(items: Item[]): Item[] => items.slice(0, MOST_OF_A_KIND);
  const partial = [files, edits, mentions].some(({ length }) => length > MOST_OF_A_KIND);
  return { files: first(files), edits: first(edits), mentions: first(mentions), partial };
}
