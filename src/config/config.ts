import { defaultsOf, setting, type ValuesOf } from "./setting.ts";

/**
 * Every setting, with its default and its check. `maxAgeDays` is `max_age_days` in a file, and a nested object is a table.
 * Only the user's own files may set a key unless it says `inProject`: never say so of one that runs code, sends data or
 * weakens the guard.
 */
export const SETTINGS = {
  /** `rewrite` keeps the pre-tool hook in charge even where the agent offers a better route. */
  route: setting("auto", (z) => z.oneOf(["auto", "rewrite"])),
  excludeCommands: setting([], (z) => z.array(z.commandPattern()), {
    inProject: true,
    alias: "hooks.exclude_commands",
  }),
  guard: {
    disabled: setting([], (z) => z.array(z.builtInRule()), { key: "disable" }),
    rules: setting([], (z, scope) => z.array(z.guardRule(scope)), { inProject: true }),
  },
  outputs: {
    maxAgeDays: setting(7, (z) => z.positive()),
    maxMegabytes: setting(256, (z) => z.positive()),
  },
  undo: {
    /** Names of folders that can be regenerated, and so are not backed up. */
    skip: setting([], (z) => z.array(z.string())),
    skipCaches: setting(true, (z) => z.boolean()),
    maxAgeDays: setting(7, (z) => z.positive()),
    maxMegabytes: setting(2048, (z) => z.positive()),
  },
  self: {
    /** What `rtk self` may type. Unset, it is the agent's compaction command. */
    allow: setting<string[] | undefined>(undefined, (z) => z.array(z.string())),
  },
  inbox: {
    wake: setting(false, (z) => z.boolean()),
    wakesPerHour: setting(4, (z) => z.count()),
    idleMinutes: setting(60, (z) => z.positive()),
    channel: {
      url: setting("", (z) => z.privateUrl()),
      replyUrl: setting("", (z) => z.privateUrl()),
      tokenEnv: setting("", (z) => z.variableName()),
      project: setting("", (z) => z.absolutePath()),
    },
  },
  filters: setting({}, (z) => z.record(z.string(), z.lineFilter()), { inProject: true }),
  tests: setting({}, (z) => z.record(z.string(), z.array(z.filterExample())), { inProject: true, unlisted: true }),
};

export type Config = ValuesOf<typeof SETTINGS>;

export const DEFAULT_CONFIG: Config = defaultsOf(SETTINGS);

/** A switch in the environment is on unless it is empty, `0` or `false`. */
export const isOn = (value: string | undefined): boolean => value !== undefined && !/^(|0|false)$/i.test(value);
