import type { RtkWords } from "../engine/types.ts";
import { quote } from "../shell/quote.ts";

/** How a shell with this process's PATH can call this very program. Another `rtk` on the PATH does not count. */
export function rtkWords(): RtkWords {
  const absolute = quote(process.execPath);
  return { absolute, usual: isOnPath() ? "rtk" : absolute };
}

export function isOnPath(): boolean {
  const found = Bun.which("rtk");
  if (!found || found === process.execPath) return found !== null;
  // Usually a link. Equal size and time say that it is the same file, without loading node:fs.
  const [theirs, ours] = [Bun.file(found), Bun.file(process.execPath)];
  return theirs.size === ours.size && theirs.lastModified === ours.lastModified;
}
