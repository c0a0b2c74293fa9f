import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../agents.ts";
import { UserError } from "../system/errors.ts";
import { ancestors, switchFolder } from "../system/folders.ts";
import { FEATURES } from "./registry.ts";

/** `project` is the folder of a project install. */
export function switchPath(feature: string, agent: string, project: string | undefined): string {
  const scope = project ? createHash("sha256").update(project).digest("hex").slice(0, 16) : "user";
  return join(switchFolder(), `${feature}.${agent}.${scope}`);
}

/** The features that are on in a folder, for one agent or for any. */
export function featuresOn(cwd: string, agent?: string): string[] {
  if (!existsSync(switchFolder())) return [];
  const agents = agent ? [agent] : [...AGENTS.keys()];
  const scopes = [undefined, ...ancestors(cwd)];
  return [...FEATURES.keys()].filter((feature) =>
    agents.some((name) => scopes.some((project) => existsSync(switchPath(feature, name, project)))),
  );
}

/** The first step of each of a feature's commands. */
export function requireFeature(feature: string, agent?: string): void {
  if (featuresOn(process.cwd(), agent).includes(feature)) return;
  const init = `rtk init${agent ? ` --agent ${agent}` : ""} --with ${feature}`;
  throw new UserError(`the feature "${feature}" is off. To turn it on: ${init}`);
}
