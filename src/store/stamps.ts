import { join } from "node:path";
import type { Route } from "../engine/types.ts";
import { storeRoots } from "../system/folders.ts";

/** Version 1: a file per agent and route, written anew when the pre-tool hook fires. */
const AREA = "fired-v1";
const REFRESH_MS = 60_000;
const ROUTES: readonly Route[] = ["rewrite", "shell", "after", "none"];

/** Set for the trial runs of `rtk init` and `rtk doctor`, which are not the agent's. */
export const TRIAL_VARIABLE = "RTK_TRIAL";

/** On the hook's path, so node:fs is loaded once a minute at most. */
export async function stampFiring(agent: string, route: Route): Promise<void> {
  if (process.env[TRIAL_VARIABLE] || Math.abs(Date.now() - stampTime(agent, route)) < REFRESH_MS) return;
  const [{ writeFileSync }, { inWritableStore, OWNER_ONLY_FILE }] = await Promise.all([
    import("../system/fs.ts"),
    import("./location.ts"),
  ]);
  inWritableStore(AREA, (folder) => writeFileSync(join(folder, `${agent}.${route}`), "\n", { mode: OWNER_ONLY_FILE }));
}

/** When the agent's hook last fired, to within a minute, and on which route. */
export function lastFiring(agent: string): { time: number; route: Route } | undefined {
  const firings = ROUTES.map((route) => ({ time: stampTime(agent, route), route }));
  return firings.filter(({ time }) => time > 0).sort((a, b) => b.time - a.time)[0];
}

function stampTime(agent: string, route: Route): number {
  for (const root of storeRoots()) {
    const file = Bun.file(join(root, AREA, `${agent}.${route}`));
    if (file.size > 0) return file.lastModified;
  }
  return 0;
}
