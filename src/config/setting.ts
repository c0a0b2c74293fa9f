import type { ZodMiniType } from "zod/mini";
import type * as Schemas from "./schemas.ts";

/** Whose file a value comes from. */
export type Owner = "user" | "project";

interface Options {
  /** Its name in a file, if that is not its own in snake case. */
  key?: string;
  /** A trusted project's files may set it too. */
  inProject?: boolean;
  /** The Rust rtk's dotted key for the same thing. */
  alias?: string;
  /** A fault in one item of the list leaves the others in force. */
  itemwise?: boolean;
  /** The user's list takes the place of the default, unless it has a fault. A project's only adds. */
  replacesDefault?: boolean;
  /** `rtk config` does not print it. */
  unlisted?: boolean;
}

export interface Setting<T = unknown> extends Options {
  /** A function, so that it is built only if a file has the key. */
  schema(schemas: typeof Schemas, owner: Owner): ZodMiniType<T>;
}

export interface Table {
  [name: string]: Setting | Table;
}

/** A setting for each of the values, or a table of them for a nested object. */
export type TableOf<T> = {
  [K in keyof T]: Setting<T[K]> | (T[K] extends Record<string, unknown> ? TableOf<T[K]> : never);
};

export function setting<T>(schema: Setting<T>["schema"], options: Options = {}): Setting<T> {
  return { schema, ...options };
}

export const isSetting = (entry: Setting | Table): entry is Setting => typeof entry.schema === "function";

export const keyInFile = (name: string, entry: Setting | Table): string =>
  (isSetting(entry) && entry.key) || snakeCase(name);

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
