import { join } from "node:path";
import { AGENTS } from "../../protocols/agents.ts";
import { UserError } from "../system/errors.ts";
import { ancestors, switchFolder } from "../system/folders.ts";
import { existsSync } from "../system/fs.ts";

const FEATURE_NAMES: readonly string[] = ["inbox", "self", "memory"];

/** `project` is the folder of a project install. */
export function switchPath(feature: string, agent: string, project: string | undefined): string {
  const scope = project ? sha256(project).slice(0, 16) : "user";
  return join(switchFolder(), `${feature}.${agent}.${scope}`);
}

/** The features that are on in a folder, for one agent or for any. */
export function featuresOn(cwd: string, agent?: string): string[] {
  if (!existsSync(switchFolder())) return [];
  const agents = agent ? [agent] : [...AGENTS.keys()];
  const scopes = [undefined, ...ancestors(cwd)];
  return FEATURE_NAMES.filter((feature) =>
    agents.some((name) => scopes.some((project) => existsSync(switchPath(feature, name, project)))),
  );
}

/** The first step of each of a feature's commands. */
export function requireFeature(feature: string, agent?: string): void {
  if (featuresOn(process.cwd(), agent).includes(feature)) return;
  const init = `rtk init${agent ? ` --agent ${agent}` : ""} --with ${feature}`;
  throw new UserError(`the feature "${feature}" is off. To turn it on: ${init}`);
}

/** node:crypto is slow to load, and this runs after every command. */
const sha256 = (text: string): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex");
