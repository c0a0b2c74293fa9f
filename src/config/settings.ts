import type { Settings } from "./config.ts";
import { setting, type TableOf } from "./setting.ts";

/**
 * How each setting is written and checked. `maxAgeDays` is `max_age_days` in a file, and a nested object is a table.
 * Only the user's own files may set a key unless it says `inProject`: never say so of one that runs code, sends data or
 * weakens the guard.
 */
export const SETTINGS: TableOf<Settings> = {
  route: setting((z) => z.oneOf(["auto", "rewrite"])),
  excludeCommands: setting((z) => z.array(z.commandPattern()), {
    inProject: true,
    alias: "hooks.exclude_commands",
  }),
  tools: {
    searches: setting((z) => z.boolean(), { inProject: true }),
    edits: setting((z) => z.boolean()),
    mcpServers: setting((z) => z.array(z.string()), { inProject: true }),
  },
  guard: {
    disabled: setting((z) => z.array(z.ruleId()), { key: "disable" }),
    packs: setting((z) => z.array(z.packName()), { inProject: true, itemwise: true, replacesDefault: true }),
    rules: setting((z, owner) => z.array(z.guardRule(owner)), { inProject: true, itemwise: true }),
  },
  outputs: {
    exclude: setting((z) => z.array(z.commandPattern()), { inProject: true }),
    maxAgeDays: setting((z) => z.positive()),
    maxMegabytes: setting((z) => z.positive()),
  },
  undo: {
    checkpoints: setting((z) => z.boolean()),
    exclude: setting((z) => z.array(z.string()), { inProject: true }),
    include: setting((z) => z.array(z.string()), { inProject: true }),
    maxFileMegabytes: setting((z) => z.positive()),
    maxFiles: setting((z) => z.count()),
    skip: setting((z) => z.array(z.string())),
    skipCaches: setting((z) => z.boolean()),
    maxAgeDays: setting((z) => z.positive()),
    maxMegabytes: setting((z) => z.positive()),
    notices: setting((z) => z.boolean()),
  },
  self: {
    allow: setting((z) => z.array(z.string())),
  },
  inbox: {
    wake: setting((z) => z.boolean()),
    wakesPerHour: setting((z) => z.count()),
    idleMinutes: setting((z) => z.positive()),
    channel: {
      url: setting((z) => z.privateUrl()),
      replyUrl: setting((z) => z.privateUrl()),
      tokenEnv: setting((z) => z.variableName()),
      project: setting((z) => z.absolutePath()),
    },
  },
  filters: setting((z) => z.record(z.string(), z.lineFilter()), { inProject: true }),
  tests: setting((z) => z.record(z.string(), z.array(z.filterExample())), { inProject: true, unlisted: true }),
};
