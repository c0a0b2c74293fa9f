import type { GuardConfig } from "./guard.ts";

export interface Config {
  /** `rewrite` keeps the pre-tool hook in charge even where the agent offers a better route. */
  route: "auto" | "rewrite";
  excludeCommands: string[];
  guard: GuardConfig;
  outputs: { maxAgeDays: number; maxMegabytes: number };
}

export const DEFAULT_CONFIG: Config = {
  route: "auto",
  excludeCommands: [],
  guard: { disabled: [], rules: [] },
  outputs: { maxAgeDays: 7, maxMegabytes: 256 },
};

/** A switch in the environment is on unless it is empty, `0` or `false`. */
export const isOn = (value: string | undefined): boolean => value !== undefined && !/^(|0|false)$/i.test(value);
