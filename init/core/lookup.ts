import { getNodeValue } from "jsonc-parser";
import type { Environment } from "../../protocols/protocol.ts";
import { isOn } from "../../src/config/config.ts";
import type { SetUpFault } from "./installer.ts";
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
export function switchedOffBy(paths: readonly string[], key: JsonPath, off: unknown, what = "the hook"): SetUpFault[] {
  const path = paths.findLast((file) => valueIn(file, key) !== undefined);
  if (!path || valueIn(path, key) !== off) return [];
  const problem = `${what} is switched off by "${key.join(".")}": ${JSON.stringify(off)} in ${path}.`;
  return [{ problem, fix: "Remove that setting." }];
}

/** A fault if one of the agent's own variables, which stops its hooks, is on. */
export function switchedOffByVariable(name: string, env: Environment): SetUpFault[] {
  const fault = { problem: `hooks are switched off by ${name}.`, fix: "Unset it where you start the agent." };
  return isOn(env[name]) ? [fault] : [];
}
