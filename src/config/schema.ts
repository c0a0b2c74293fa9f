import { parse } from "smol-toml";
import * as z from "zod/mini";
import type { Config } from "./config.ts";
import { applyGuardTable, GuardTable } from "./guard-schema.ts";

const positive = z.optional(z.number().check(z.positive()));

const ConfigFile = z.object({
  route: z.optional(z.enum(["auto", "rewrite"])),
  exclude_commands: z.optional(z.array(z.string())),
  guard: z.optional(GuardTable),
  outputs: z.optional(z.object({ max_age_days: positive, max_megabytes: positive })),
});

/** Lays a config file's text over a config. Throws if the text is not valid. */
export function applyConfigText(base: Config, text: string): Config {
  const file = ConfigFile.parse(parse(text));
  return {
    route: file.route ?? base.route,
    excludeCommands: [...base.excludeCommands, ...(file.exclude_commands ?? [])],
    guard: applyGuardTable(base.guard, file.guard),
    outputs: {
      maxAgeDays: file.outputs?.max_age_days ?? base.outputs.maxAgeDays,
      maxMegabytes: file.outputs?.max_megabytes ?? base.outputs.maxMegabytes,
    },
  };
}
