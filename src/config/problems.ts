import { parse } from "smol-toml";
import type { ConfigFile } from "./files.ts";

export type KeyPath = readonly PropertyKey[];

export interface Problem {
  level: "error" | "warning";
  path: KeyPath;
  /** Given where the file does not parse; otherwise the path leads to the line. */
  line?: number;
  message: string;
}

export function describeProblem(file: ConfigFile, { level, path, line, message }: Problem): string {
  const key = path.length > 0 ? `${path.join(".")}: ` : "";
  return `${file.path}:${line ?? lineOf(file.text, path)}: ${level}: ${key}${message}`;
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && [null, Object.prototype].includes(Object.getPrototypeOf(value));

export const valueAt = (document: unknown, path: KeyPath): unknown =>
  path.reduce((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], document);

/** The parser keeps no positions, so this looks for the shortest beginning of the file that has the key. */
function lineOf(text: string, path: KeyPath): number {
  if (valueAt(parse(text), path) === undefined) return lineOf(text, path.slice(0, -1));
  const lines = text.split(/(?<=\n)/);
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(parseThrough(lines, middle), path) === undefined) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Parses the first lines, and as many more as it takes to finish a value that spans several. */
function parseThrough(lines: readonly string[], count: number): unknown {
  for (let end = count; ; end++) {
    try {
      return parse(lines.slice(0, end).join(""));
    } catch (error) {
      if (end >= lines.length) throw error;
    }
  }
}

export interface ExampleResult {
  /** Where the example stands in its file. */
  path: KeyPath;
  /** Absent if it passed. */
  failure?: string;
}
