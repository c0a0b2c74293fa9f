import { delimiter, isAbsolute } from "node:path";
import { invokedPath } from "../../src/system/self.ts";
import type { InstallTarget } from "./installer.ts";
import { realPath } from "./plan.ts";

/** A folder that an upgrade or a new shell does away with: one named after a version, or fnm's, npx's or a project's. */
const SHORT_LIVED_FOLDER = /\d\.\d|[/\\](v?\d+|fnm_multishells|_npx|\.bin)[/\\]/;

/** Every `rtk` on the PATH, in its order. */
export const rtksOnPath = (): string[] =>
  (process.env.PATH ?? "").split(delimiter).flatMap((PATH) => (isAbsolute(PATH) && Bun.which("rtk", { PATH })) || []);

const isThisExecutable = (path: string): boolean => realPath(path) === realPath(process.execPath);

/** Whether a path is this executable, or a package manager's script that starts it. */
export function startsThisRtk(path: string): boolean {
  if (isThisExecutable(path)) return true;
  try {
    const { stdout } = Bun.spawnSync([path, "--exec-path"], { stderr: "ignore", timeout: 10_000 });
    return isThisExecutable(stdout.toString().trim() || path);
  } catch {
    return false;
  }
}

let own: Pick<InstallTarget, "rtk" | "fallback"> | undefined;

/** A plain install. A project's files are shared, so they leave it to each machine's PATH to find rtk. */
export function targetIn(project: string | undefined): InstallTarget {
  const windows = process.platform === "win32";
  const target = { project, hookOnly: false, env: process.env, windows };
  if (project) return { ...target, rtk: "rtk" };
  own ??= lastingPaths();
  const [rtk = "", fallback] = [own.rtk, own.fallback].map((path) => (windows ? path?.replaceAll("\\", "/") : path));
  return { ...target, rtk, fallback };
}

/** A link that upgrades keep. Failing that the executable, which starts sooner than a script, and then the script. */
function lastingPaths(): Pick<InstallTarget, "rtk" | "fallback"> {
  const lasting = [...rtksOnPath(), invokedPath()].filter((path) => !SHORT_LIVED_FOLDER.test(path));
  const link = lasting.find(isThisExecutable);
  return link ? { rtk: link } : { rtk: process.execPath, fallback: lasting.find(startsThisRtk) ?? "rtk" };
}
