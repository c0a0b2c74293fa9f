import type { Invocation } from "../../../command/line.ts";
import type { LineWithScripts } from "../../../command/scripts/behind.ts";
import type { Machine } from "../machine.ts";
import type { Created } from "./created.ts";

/** What a pack's rule may look at besides a command's words. */
export interface Scene {
  line: LineWithScripts;
  machine: Machine;
  /** What the line has made before this command. */
  created: Created;
}

/** Must hold too, for a command whose words match a pack's rule. `args` follow the program that the rule names. */
export type Condition = (invocation: Invocation, scene: Scene, args: readonly string[]) => boolean;
