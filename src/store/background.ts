import { join } from "node:path";
import { storeRoots } from "../system/folders.ts";
import { existsSync, rmSync, writeFileSync } from "../system/fs.ts";
import { inWritableStore, OWNER_ONLY_FILE } from "./location.ts";
import { DAY_MS, pruneFiles } from "./retention.ts";

/** Version 1: an empty file for each line that was last sent to the background, named by the line's hash. */
const AREA = "background-v1";

const fileName = (line: string): string => Bun.hash(line.trim()).toString(36);
const marksOf = (line: string): string[] =>
  storeRoots()
    .map((root) => join(root, AREA, fileName(line)))
    .filter((path) => existsSync(path));

/** Only the pre-tool hook learns that a line runs in the background, and it is the agent's shell that must know. */
export function noteWhereLineRuns(line: string, inBackground: boolean): void {
  if (!inBackground && !runsInBackground(line)) return;
  inWritableStore(AREA, (folder) => {
    if (inBackground) writeFileSync(join(folder, fileName(line)), "", { mode: OWNER_ONLY_FILE });
    else for (const path of marksOf(line)) rmSync(path, { force: true });
    pruneFiles(folder, { maxAgeMs: DAY_MS, maxFiles: 1000 });
  });
}

export const runsInBackground = (line: string): boolean => marksOf(line).length > 0;
