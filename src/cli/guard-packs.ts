import { isOn } from "../config/config.ts";
import { BUILT_IN_RULES, type GuardConfig, PACK_NAMES } from "../config/guard.ts";
import { packRules } from "../policy/guard/packs.ts";

/** For one line of `rtk init` and `rtk doctor`. */
export function describePacks(packs: readonly string[]): string {
  if (!isOn(process.env.RTK_GUARD_PACKS || "1")) return "none, since RTK_GUARD_PACKS turns them off here";
  const on = PACK_NAMES.filter((name) => packs.includes(name)).join(", ");
  const off = PACK_NAMES.filter((name) => !packs.includes(name)).join(", ");
  return off ? `${on || "none"}. Your config leaves out ${off}. To turn all on: rtk init --with guard-packs` : on;
}

/** Every pack and its rules, as TOML comments. */
export function listPacks({ packs, disabled }: GuardConfig): string {
  const lines: string[] = [];
  for (const name of PACK_NAMES) {
    lines.push(`# Guard pack ${name}: ${packs.includes(name) ? "on" : "off"}`);
    for (const { id, message } of packRules(name))
      lines.push(`#   ${id}${disabled.includes(id) ? " (disabled)" : ""}: ${message}`);
  }
  return lines.join("\n");
}

export function unknownRules(ids: readonly string[]): string[] {
  const rules = PACK_NAMES.flatMap(packRules);
  const known: string[] = [...BUILT_IN_RULES, ...rules.map(({ id }) => id)];
  return ids.filter((id) => !known.includes(id));
}
