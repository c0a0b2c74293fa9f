import type { ZodMiniType } from "zod/mini";
import type * as Schemas from "./schemas.ts";

/** Whose file a value comes from. */
export type Scope = "user" | "project";

interface Options {
  /** Its name in a file, if that is not its own in snake case. */
  key?: string;
  /** A trusted project's files may set it too. */
  inProject?: boolean;
  /** The Rust rtk's dotted key for the same thing. */
  alias?: string;
  /** `rtk config` does not print it. */
  unlisted?: boolean;
}

export interface Setting<T = unknown> extends Options {
  fallback: T;
  /** A function, so that zod is loaded only once there is a file to check. */
  schema(schemas: typeof Schemas, scope: Scope): ZodMiniType<T>;
}

export interface Table {
  [name: string]: Setting | Table;
}

export type ValuesOf<T> = { [K in keyof T]: T[K] extends Setting<infer Value> ? Value : ValuesOf<T[K]> };

export function setting<T>(fallback: NoInfer<T>, schema: Setting<T>["schema"], options: Options = {}): Setting<T> {
  return { fallback, schema, ...options };
}

export const isSetting = (entry: Setting | Table): entry is Setting => typeof entry.schema === "function";

export function defaultsOf<T extends Table>(table: T): ValuesOf<T> {
  const values: Record<string, unknown> = {};
  for (const name in table) {
    const entry = table[name] as Setting | Table;
    values[name] = isSetting(entry) ? entry.fallback : defaultsOf(entry);
  }
  return values as ValuesOf<T>;
}

export const keyInFile = (name: string, entry: Setting | Table): string =>
  (isSetting(entry) && entry.key) || snakeCase(name);

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
