import { stringify } from "smol-toml";
import type { Config } from "./config.ts";
import { isTable } from "./problems.ts";
import { isSetting, keyInFile, snakeCase, type Table } from "./setting.ts";
import { SETTINGS } from "./settings.ts";

/** A config as the TOML that would give it. */
export function printConfig(config: Config): string {
  const plain = JSON.stringify(inFileForm(SETTINGS, config), (_, value) => {
    if (!(value instanceof RegExp)) return value;
    const flags = value.flags.replace("u", "");
    return flags ? `(?${flags})${value.source}` : value.source;
  });
  return stringify(JSON.parse(plain));
}

/** A repository's text must not be able to redraw the terminal or reorder what the user reads. */
export const visible = (text: string): string =>
  text.replace(/(?![\n\t]|\r\n)[\p{Cc}\p{Cf}]/gu, (code) => `\\u{${code.codePointAt(0)?.toString(16)}}`);

function inFileForm(table: Table, values: Record<string, unknown>): unknown {
  const entries = Object.entries(table).flatMap(([name, entry]) => {
    if (!isSetting(entry))
      return [[keyInFile(name, entry), inFileForm(entry, values[name] as Record<string, unknown>)]];
    return entry.unlisted ? [] : [[keyInFile(name, entry), withFileKeys(values[name])]];
  });
  return Object.fromEntries(entries);
}

function withFileKeys(value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  return value.map((item) =>
    isTable(item) ? Object.fromEntries(Object.entries(item).map(([name, field]) => [snakeCase(name), field])) : item,
  );
}
