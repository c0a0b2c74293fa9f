import { existsSync, realpathSync } from "./fs.ts";
import { quote } from "./quote.ts";

/** How a shell with this process's PATH can call this very program. Another `rtk` on the PATH does not count. */
export function rtkWords(): RtkWords {
  const absolute = quote(invokedPath());
  return { absolute, usual: isOnPath() ? "rtk" : absolute };
}

const isOnPath = (): boolean => isThisExecutable(Bun.which("rtk"));

/** The full path that this process was started by. A link lasts through an upgrade, where its target may not. */
export const invokedPath = (): string =>
  process.argv0.startsWith("/") && isThisExecutable(process.argv0) ? process.argv0 : process.execPath;

const isThisExecutable = (path: string | null): boolean =>
  path === process.execPath || (path !== null && existsSync(path) && realpathSync(path) === process.execPath);

/** How to call rtk from the agent's shell. Both are quoted. */
export interface RtkWords {
  /** `rtk` if the PATH finds this very program, else the same as `absolute`. */
  usual: string;
  absolute: string;
}
