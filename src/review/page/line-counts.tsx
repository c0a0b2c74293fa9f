// Counting lines means reading every file, so the counts come in batches after the list of files.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { FileRow, LineCounts, ReviewScope } from "../api.ts";
import { ask } from "./client.ts";
import { Counts } from "./parts.tsx";

/** The diffs on the screen go first. */
const HEAD_START_MS = 150;

const byVersion = signal<ReadonlyMap<string, LineCounts | null>>(new Map());

export const countsOf = ({ version }: FileRow): LineCounts | null | undefined => byVersion.value.get(version);

/** Fetches the counts that are missing, until the function that it gives is called. */
export function countLines(scope: ReviewScope, files: readonly FileRow[]): () => void {
  let wanted = true;
  const next = async (): Promise<void> => {
    const missing = files.filter(({ version, withheld }) => !withheld && !byVersion.peek().has(version));
    if (!wanted || missing.length === 0) return;
    const counts = await ask("counts", { scope, ids: missing.map(({ id }) => id) });
    const found = missing.slice(0, counts.length).map(({ version }, at) => [version, counts[at] ?? null] as const);
    byVersion.value = new Map([...byVersion.peek(), ...found]);
    return next();
  };
  // Each file's own card reports why it cannot be read.
  setTimeout(() => next().catch(() => {}), HEAD_START_MS);
  return () => (wanted = false);
}

export const FileCounts = ({ file }: { file: FileRow }): JSX.Element => <Counts counts={countsOf(file)} />;

/** Nothing until all files are counted, since a part would read as the whole. */
export function TotalCounts({ files }: { files: readonly FileRow[] }): JSX.Element | null {
  const all = files.filter(({ withheld }) => !withheld).map(countsOf);
  if (all.includes(undefined)) return null;
  const sum = (side: keyof LineCounts): number => all.reduce((total, counts) => total + (counts?.[side] ?? 0), 0);
  return <Counts bar counts={{ added: sum("added"), removed: sum("removed") }} />;
}
