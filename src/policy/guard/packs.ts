import { type GuardRule, type PackName, toRule, type WrittenRule } from "../../config/guard.ts";
import cloud from "./packs/cloud.toml";
import containers from "./packs/containers.toml";
import databases from "./packs/databases.toml";
import gitRemote from "./packs/git-remote.toml";
import remoteFiles from "./packs/remote-files.toml";
import system from "./packs/system.toml";

const PACKS: Record<PackName, { guard: { rules: WrittenRule[] } }> = {
  databases,
  cloud,
  containers,
  "git-remote": gitRemote,
  "remote-files": remoteFiles,
  system,
};

/** A pack's rules, each under its full id. */
export const packRules = (name: PackName): GuardRule[] =>
  PACKS[name].guard.rules.map((rule) => ({ ...toRule(rule), id: `${name}.${rule.id}` }));
