import { getNodeValue } from "jsonc-parser";
import type { Fault } from "./installer.ts";
import { type JsonPath, LENIENT, nodeAt, parseSettings } from "./json-text.ts";
import { readContent } from "./plan.ts";

/** A value in a JSON file; undefined if the file or the key is missing, or the file does not parse. */
export function valueIn(path: string, key: JsonPath): unknown {
  try {
    const node = nodeAt(parseSettings(readContent(path) ?? "{}", LENIENT), key);
    return node && getNodeValue(node);
  } catch {
    return undefined;
  }
}

/** A fault if the last of the files that sets a key gives it the value that stops rtk's hook. */
export function switchedOffBy(paths: readonly string[], key: JsonPath, off: unknown): Fault[] {
  const path = paths.findLast((file) => valueIn(file, key) !== undefined);
  if (!path || valueIn(path, key) !== off) return [];
  const problem = `the hook is switched off by "${key.join(".")}": ${JSON.stringify(off)} in ${path}.`;
  return [{ problem, fix: "Remove that setting." }];
}
