import { dirname } from "node:path";
import { writeFileSync } from "atomically";
import { messageOf, UserError } from "../../src/system/errors.ts";
import { ancestors } from "../../src/system/folders.ts";
import { rmdirSync, rmSync } from "../../src/system/fs.ts";
import type { FileText } from "./installer.ts";
import type { FileEdit } from "./plan.ts";
import { backUp, forget, writeReceipt } from "./receipts.ts";

/** Carries out a plan, all of it or none, and gives a line for each file that changed. */
export function apply(changes: readonly FileEdit[]): string[] {
  const changed = changes.filter(({ before, after }) => before !== after);
  const backups = new Map(
    changed.map(({ path, before }) => [path, before === undefined ? undefined : backUp(path, before)]),
  );
  // Receipts go first: one that is ahead of its file does no harm, where a missing one loses the original bytes.
  for (const { receipt, earlier } of changes) if (receipt && receipt !== earlier) writeReceipt(receipt);
  for (const [index, { path, after }] of changed.entries()) {
    try {
      write(path, after);
    } catch (error) {
      for (const done of changed.slice(0, index)) write(done.path, done.before);
      throw new UserError(`${path}: ${messageOf(error)}\nNothing was changed.`);
    }
  }
  for (const { path, earlier } of changes.filter(({ receipt }) => !receipt)) {
    forget(path);
    backups.delete(path);
    if (earlier?.createdFolder) removeEmptyFolders(dirname(path), earlier.createdFolder);
  }
  return changed.map(({ path, before, after }) => {
    const verb = before === undefined ? "created" : after === undefined ? "removed" : "updated";
    return `${verb} ${path}${backups.get(path) ? ` (backup: ${backups.get(path)})` : ""}`;
  });
}

function write(path: string, content: FileText): void {
  if (content === undefined) rmSync(path, { force: true, recursive: true });
  else writeFileSync(path, content);
}

function removeEmptyFolders(innermost: string, outermost: string): void {
  try {
    for (const folder of ancestors(innermost).filter((path) => path.startsWith(outermost))) rmdirSync(folder);
  } catch {
    // The agent or the user has put something there since.
  }
}
