import { type Copy, readCopy } from "./effects/copy.ts";
import { type Find, readFind } from "./effects/find.ts";
import { filesOverwrittenBy, type Overwrite } from "./effects/overwrite.ts";
import { type PermissionChange, readPermissionChange } from "./effects/permissions.ts";
import { READERS, READS_WITH } from "./effects/reading.ts";
import { type Removal, readRm, readRmdir, readShred } from "./effects/removal.ts";
import { readRsync, type Sync } from "./effects/rsync.ts";
import { readXargs, type Xargs } from "./effects/xargs.ts";
import { argvOf, type LaunchedCall } from "./launchers.ts";
import { isKnown, plain } from "./marks.ts";

/** What a program does to files, going by its words. Paths keep the marks of marks.ts. */
export type Effect = Removal | Copy | Overwrite | PermissionChange | Sync | Find | Xargs | { kind: "other" };

/** The one place that knows these programs. The guard, undo and the tracer all ask here. */
const EFFECTS = new Map<string, (args: readonly string[], program: string) => Effect>([
  ["rm", readRm],
  ["grm", readRm],
  ["unlink", readRm],
  ["rimraf", (args) => readRm(["-r", ...args])],
  ["rmdir", readRmdir],
  ["shred", readShred],
  ["mv", readCopy],
  ["cp", readCopy],
  ["chmod", readPermissionChange],
  ["chown", readPermissionChange],
  ["chgrp", readPermissionChange],
  ["dd", filesOverwrittenBy],
  ["truncate", filesOverwrittenBy],
  ["tee", filesOverwrittenBy],
  ["blkdiscard", filesOverwrittenBy],
  ["wipefs", filesOverwrittenBy],
  ["sgdisk", filesOverwrittenBy],
  ["rsync", readRsync],
  ["find", readFind],
  ["gfind", readFind],
  ["xargs", readXargs],
]);

export function effectOf(call: LaunchedCall): Effect {
  const read = EFFECTS.get(call.program);
  if (!read) return { kind: "other" };
  // An empty variable before an option leaves a mark, which would make it look like an operand.
  const args = argvOf(call).map((word) => (/^[-(!;+]/.test(plain(word)) ? plain(word) : word));
  return read(args.slice(1), call.program);
}

/** Whether a program is known to change no file. With `moreMayFollow`, it gets further arguments, as from xargs. */
export function onlyReads({ program, args }: LaunchedCall, moreMayFollow: boolean): boolean {
  const check = READS_WITH.get(program);
  // Words that only running would tell could be options.
  return check ? !moreMayFollow && args.every(isKnown) && check(args) : READERS.has(program);
}
