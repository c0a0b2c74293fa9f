import { createHash } from "node:crypto";
import { parse } from "smol-toml";

/** From worst to best. Codex runs a hook only when it is `trusted`. */
const STATES = ["disabled", "untrusted", "changed", "trusted"] as const;
export type Trust = (typeof STATES)[number] | "absent";

interface Handler {
  command?: string;
  timeout?: number;
  async?: boolean;
  statusMessage?: string;
}
type HooksFile = { hooks?: Record<string, { matcher?: string; hooks: Handler[] }[]> };
type ConfigFile = { hooks?: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> } };

const DEFAULT_TIMEOUT = 600;

/**
 * The worst state among rtk's hooks in a hooks.json, by what the user's config.toml records. `paths` are the names that
 * Codex may know the file by. Throws if either text does not parse.
 */
export function codexTrust(paths: readonly string[], hooksJson = "{}", configToml = ""): Trust {
  const records = (parse(configToml.replace(/^\uFEFF/, "")) as ConfigFile).hooks?.state ?? {};
  const states = rtkHooks(hooksJson).map(({ place, hash }): Trust => {
    const record = paths.map((path) => records[`${path}:${place}`]).find(Boolean);
    if (record?.enabled === false) return "disabled";
    if (!record?.trusted_hash) return "untrusted";
    return record.trusted_hash === hash ? "trusted" : "changed";
  });
  return STATES.find((state) => states.includes(state)) ?? "absent";
}

/** Codex ties its trust to a hook's place in the file, and to a hash of the hook as JSON with sorted keys. */
export function rtkHooks(hooksJson: string): { place: string; hash: string }[] {
  return Object.entries((JSON.parse(hooksJson) as HooksFile).hooks ?? {}).flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return groups.flatMap(({ matcher, hooks }, group) =>
      hooks.flatMap(({ async = false, command = "", statusMessage, timeout = DEFAULT_TIMEOUT }, index) => {
        if (!/ hook codex\b/.test(command)) return [];
        const handler = { async, command, statusMessage, timeout, type: "command" };
        const json = JSON.stringify({ event_name: name, hooks: [handler], matcher });
        return {
          place: `${name}:${group}:${index}`,
          hash: `sha256:${createHash("sha256").update(json).digest("hex")}`,
        };
      }),
    );
  });
}
