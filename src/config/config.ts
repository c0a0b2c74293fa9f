import { type GuardConfig, type GuardRule, PACK_NAMES, type PackName } from "./guard.ts";
import type { FilterExample, LineFilter } from "./schemas.ts";

/** Every setting, with its default. Its check is in settings.ts, which is loaded only once there is a file to check. */
export const DEFAULT_CONFIG = {
  /** `rewrite` keeps the pre-tool hook in charge even where the agent offers a better route. */
  route: "auto" as "auto" | "rewrite",
  excludeCommands: [] as (string | RegExp)[],
  guard: { disabled: [] as string[], packs: [...PACK_NAMES] as PackName[], rules: [] as GuardRule[] },
  /** Which results of the agent's other tools are shortened. Gemini cannot rewind an edit whose result was replaced. */
  tools: { searches: true, edits: false, mcpServers: [] as string[] },
  outputs: { maxAgeDays: 7, maxMegabytes: 256, exclude: [] as (string | RegExp)[] },
  undo: {
    checkpoints: true,
    /** Patterns, as in .gitignore, of paths whose content is never stored. */
    exclude: [] as string[],
    /** The same, of paths that are saved whatever their size or name. */
    include: [] as string[],
    maxFileMegabytes: 256,
    maxFiles: 100_000,
    /** Names of folders that can be regenerated, and so are not backed up. */
    skip: [] as string[],
    skipCaches: true,
    maxAgeDays: 7,
    maxMegabytes: 2048,
    /** Whether the user is told at once when a call destroys their work. */
    notices: true,
  },
  self: {
    /** What `rtk self` may type. Unset, it is the agent's compaction command. */
    allow: undefined as string[] | undefined,
  },
  inbox: {
    wake: false,
    wakesPerHour: 4,
    idleMinutes: 60,
    channel: { url: "", replyUrl: "", tokenEnv: "", project: "" },
  },
  filters: {} as Record<string, LineFilter>,
  tests: {} as Record<string, FilterExample[]>,
};

export type Settings = typeof DEFAULT_CONFIG;

/** `fault` says where a config file is broken, if one is. */
export type Config = Settings & { fault?: string | undefined };

/** A switch in the environment is on unless it is empty, `0` or `false`. */
export const isOn = (value: string | undefined): boolean => value !== undefined && !/^(|0|false)$/i.test(value);

/** `env` is the hook's own, which the model cannot change. */
export const packsInForce = ({ packs }: GuardConfig, env: Readonly<Record<string, string | undefined>>): PackName[] =>
  isOn(env.RTK_GUARD_PACKS || "1") ? PACK_NAMES.filter((name) => packs.includes(name)) : [];

/** Who compacts: the pre-tool hook's rewrite, functions in the agent's shell, the post-tool hook, or nobody. */
export type Route = "rewrite" | "shell" | "after" | "none";
