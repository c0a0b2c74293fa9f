import type { Bytes } from "../../system/byte-paths.ts";

// Of the files in a git folder, these are restored as files. Refs, the index and stashes are restored through git.

const OPERATION =
  /^(MERGE_(HEAD|MSG|MODE|AUTOSTASH)|SQUASH_MSG|(CHERRY_PICK|REVERT|REBASE)_HEAD|(rebase-merge|rebase-apply|sequencer)(\/.*)?)$/s;
const SETTING = /^(|config(\.worktree)?|info(\/(exclude|attributes|sparse-checkout))?|hooks(\/.*)?)$/s;

/** Git's notes on a merge, rebase, cherry-pick or revert that is under way. `name` counts from the git folder. */
export const isOperationFile = (name: Bytes): boolean => OPERATION.test(name);

export const isSettingFile = (name: Bytes): boolean => SETTING.test(name);

/** The name within its git folder, for a path whose role is `git`. */
export const nameInGitFolder = (path: Bytes): Bytes =>
  path
    .replace(/^.*\.git(\/|$)/s, "")
    .replace(/^(worktrees\/[^/]+|modules\/.+?)\/(?=config|info|hooks|[A-Z]|rebase|sequ)/s, "");
