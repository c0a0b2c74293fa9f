import type { LaunchedCall } from "../../command/launchers.ts";
import type { Invocation } from "../../command/line.ts";
import type { Variables } from "../../command/trace/scope.ts";
import { isOn } from "../../config/config.ts";
import type { BUILT_IN_RULES } from "../../config/guard.ts";

/** Why a built-in rule stops a command. */
export interface Denial {
  rule: (typeof BUILT_IN_RULES)[number];
  /** For the model: what is wrong, and what to do instead. */
  message: string;
}

export const denialText = ({ rule, message }: { rule: string; message: string }): string =>
  `rtk denied this command (${rule}). ${message}`;

export const builtInsAreOn = (env: Variables): boolean => isOn(env.RTK_SAFE_COMMANDS || "1");

/** What the built-in rules look at. `rtk save` has this much without a line. */
export type CheckedCall = LaunchedCall & Pick<Invocation, "cwd" | "writes" | "remote"> & Partial<Invocation>;
