import { isOn } from "../../config/config.ts";
import type { Variables } from "../../shell/trace/scope.ts";

export const BUILT_IN_RULES = [
  "guard.delete-root",
  "guard.delete-home",
  "guard.delete-system",
  "guard.empty-variable",
  "guard.write-disk",
  "guard.mkfs",
  "guard.uninspectable",
] as const;

/** What a rule has to say about a command. */
export interface Objection {
  rule: (typeof BUILT_IN_RULES)[number] | `user.${string}`;
  /** For the model: what is wrong, and what to do instead. */
  message: string;
}

export const denialText = ({ rule, message }: Objection): string => `rtk denied this command (${rule}). ${message}`;

export const builtInsAreOn = (env: Variables): boolean => isOn(env.RTK_SAFE_COMMANDS || "1");
