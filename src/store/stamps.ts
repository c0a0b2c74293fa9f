import { join } from "node:path";
import type { Route } from "../config/config.ts";
import { storeRoots } from "../system/folders.ts";
import { existsSync, statSync, writeFileSync } from "../system/fs.ts";
import { inWritableStore, OWNER_ONLY_FILE } from "./location.ts";

/** Version 1: a file per agent and route, written anew when the pre-tool hook fires. */
const AREA = "fired-v1";
const REFRESH_MS = 60_000;
const ROUTES: readonly Route[] = ["rewrite", "shell", "after", "none"];

/** Set for the trial runs of `rtk init` and `rtk doctor`, which are not the agent's. */
export const TRIAL_VARIABLE = "RTK_TRIAL";

export function stampFiring(agent: string, route: Route): void {
  if (process.env[TRIAL_VARIABLE] || Math.abs(Date.now() - stampTime(agent, route)) < REFRESH_MS) return;
  inWritableStore(AREA, (folder) => writeFileSync(join(folder, `${agent}.${route}`), "\n", { mode: OWNER_ONLY_FILE }));
}

/** When the agent's hook last fired, to within a minute, and on which route. */
export function lastFiring(agent: string): { time: number; route: Route } | undefined {
  const firings = ROUTES.map((route) => ({ time: stampTime(agent, route), route }));
  return firings.filter(({ time }) => time > 0).sort((a, b) => b.time - a.time)[0];
}

function stampTime(agent: string, route: Route): number {
  for (const root of storeRoots()) {
    const path = join(root, AREA, `${agent}.${route}`);
    if (existsSync(path)) return statSync(path).mtimeMs;
  }
  return 0;
}
