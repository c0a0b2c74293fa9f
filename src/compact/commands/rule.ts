import type { Call } from "../../command/call.ts";
import type { Format } from "../core/format.ts";

/** Says that a command's output is worth compacting, and how. Every hook call loads these, so they hold only data. */
export interface CommandRule {
  id: string;
  /** Names without a folder. */
  programs: readonly string[];
  when?(call: Call): boolean;
  /** Formats to read from the first line on. Imported on demand, to keep start-up short. */
  formats?(): Promise<Format[]>;
  /** The output may hold a file's content: only `formats` touch it, and every other line stays byte for byte. */
  exact?: boolean;
  /** `formats` cannot tell this command's lines from another's, so they apply only if nothing else prints. */
  alone?: boolean;
  /**
   * For an exact rule: its output is known by how it begins (files/relayed.ts), so it is safe to compact behind
   * `| head`, where the runner cannot see which program wrote it.
   */
  recognisable?(call: Call): boolean;
  /** Each line stands alone, so `formats` also apply to what `sort` or `grep` makes of them. */
  listsLines?: boolean;
}
