import { realpathSync } from "./fs.ts";
import { quote } from "./quote.ts";

/** How a shell with this process's PATH can call this very program. Another `rtk` on the PATH does not count. */
export function rtkWords(): RtkWords {
  const absolute = quote(process.execPath);
  return { absolute, usual: isOnPath() ? "rtk" : absolute };
}

export function isOnPath(): boolean {
  const found = Bun.which("rtk");
  if (!found || found === process.execPath) return found !== null;
  return realpathSync(found) === process.execPath;
}

/** How to call rtk from the agent's shell. Both are quoted. */
export interface RtkWords {
  /** `rtk` if the PATH finds this very program, else the same as `absolute`. */
  usual: string;
  absolute: string;
}
