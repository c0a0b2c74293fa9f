import { OWNER_ONLY_FILE } from "../../store/location.ts";
import { closeSync, fstatSync, openSync } from "../../system/fs.ts";
import type { GitLoss } from "../loss/loss.ts";
import { Git } from "./client.ts";

/** Copies objects out of the repository, where `git gc` could take them, and says how many bytes they are. */
export function writePack({ state, revisions }: GitLoss, path: string): number {
  const file = openSync(path, "w", OWNER_ONLY_FILE);
  try {
    const input = revisions.map((revision) => `${revision}\n`).join("");
    const pack = ["pack-objects", "--quiet", "--stdout", "--revs", "--missing=allow-any"];
    if (input !== "") new Git(state.repository).run(pack, { input, outputTo: file });
    return fstatSync(file).size;
  } finally {
    closeSync(file);
  }
}

export function readPack(git: Git, path: string): void {
  const file = openSync(path, "r");
  try {
    if (fstatSync(file).size > 0) git.run(["unpack-objects", "-q"], { input: file });
  } finally {
    closeSync(file);
  }
}
