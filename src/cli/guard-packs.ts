import { BUILT_IN_RULES, type GuardConfig, PACK_NAMES } from "../config/guard.ts";
import { packRules } from "../policy/guard/packs.ts";

/** For one line of `rtk init` and `rtk doctor`. */
export const describePacks = (packs: readonly string[]): string =>
  PACK_NAMES.filter((name) => packs.includes(name)).join(", ") ||
  "none. To be asked before a database, cloud resource, volume or remote is destroyed: rtk init --with guard-packs";

/** Every pack and its rules, as TOML comments. */
export async function listPacks({ packs, disabled }: GuardConfig): Promise<string> {
  const lines: string[] = [];
  for (const name of PACK_NAMES) {
    lines.push(`# Guard pack ${name}: ${packs.includes(name) ? "on" : "off"}`);
    for (const { id, message } of await packRules(name))
      lines.push(`#   ${id}${disabled.includes(id) ? " (disabled)" : ""}: ${message}`);
  }
  return lines.join("\n");
}

export async function unknownRules(ids: readonly string[]): Promise<string[]> {
  const rules = (await Promise.all(PACK_NAMES.map(packRules))).flat();
  const known: string[] = [...BUILT_IN_RULES, ...rules.map(({ id }) => id)];
  return ids.filter((id) => !known.includes(id));
}
