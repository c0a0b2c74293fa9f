import { join } from "node:path";
import { toBytes } from "../system/byte-paths.ts";
import { mkdtempSync, rmSync, writeFileSync } from "../system/fs.ts";
import { runHelper } from "../system/helper-program.ts";
import { temporaryFolders } from "../system/project.ts";
import { isBinary } from "./contents.ts";

const MERGE_MS = 60_000;
const USAGE_ERROR = 129;
/** Below this, git's status counts the conflicts. */
const FIRST_ERROR = 128;

/** What to do where both sides have changed the same lines: give up, mark them, or keep both. */
export type MergeStyle = "clean" | "markers" | "union";

/** `git revert` compares this way. `git merge-file` has the option since git 2.44. */
let algorithm = ["--diff-algorithm=histogram"];

/** `present` with the change from `base` to `wanted` made in it. Undefined if git cannot do that, or is missing. */
export function mergeText(present: Buffer, base: Buffer, wanted: Buffer, style: MergeStyle): Buffer | undefined {
  if ([present, base, wanted].some(isBinary)) return undefined;
  const folder = mkdtempSync(join(temporaryFolders()[0] ?? "", "rtk-merge-"));
  try {
    const files = Object.entries({ present, base, wanted }).map(([name, bytes]) => {
      writeFileSync(join(folder, name), bytes);
      return name;
    });
    const labels = ["now", "after the step", "before the step"].flatMap((label) => ["-L", label]);
    const options = ["-p", ...labels, ...(style === "union" ? ["--union"] : [])];
    const run = (): ReturnType<typeof runHelper> =>
      runHelper(["git", "merge-file", ...algorithm, ...options, ...files], {
        cwd: toBytes(folder),
        timeoutMs: MERGE_MS,
      });
    let result = run();
    if (result.status === USAGE_ERROR && algorithm.length > 0) {
      algorithm = [];
      result = run();
    }
    const hasResult = result.ok || (style === "markers" && (result.status ?? FIRST_ERROR) < FIRST_ERROR);
    return hasResult ? Buffer.from(result.output, "latin1") : undefined;
  } catch {
    return undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
