import { leadingEmptyVariable, plain, UNKNOWN } from "../../../command/marks.ts";

/** Where statements go: a server's database, or a file. */
export type Database = { name: string; host: string } | { file: string };

export const UNKNOWN_DATABASE: Database = { name: UNKNOWN, host: "" };
const MAX_ADDRESS_LENGTH = 2000;
export const IN_MEMORY = ":memory:";

/** Reads a URL, a list such as `host=db dbname=shop`, or a plain name. */
export function databaseAt(word: string | undefined, host = ""): Database {
  // Where only the shell has a value for `$TEST_DATABASE_URL`, the variable's name is all that tells.
  const text = plain(word ?? "") || (leadingEmptyVariable(word ?? "") ?? UNKNOWN);
  if (text.length > MAX_ADDRESS_LENGTH) return UNKNOWN_DATABASE;
  if (/^(sqlite[\w+]*|file):/.test(text)) return databaseFile(text);
  const [, urlHost, path] = /^(?:[\w+:]+:\/\/)?(?:.*@)?([^/=]*)\/([^?/]*)/.exec(text) ?? [];
  if (path !== undefined) return { name: path || UNKNOWN, host: urlHost || host };
  if (!/[=:]/.test(text)) return { name: text, host };
  const field = (name: string): string | undefined => new RegExp(`\\b(?:${name})=([^\\s;]+)`, "i").exec(text)?.[1];
  return { name: field("dbname|database") ?? UNKNOWN, host: field("host|server") ?? host };
}

export function databaseFile(word: string): Database {
  const path = word.replace(/^sqlite[\w+]*:(\/\/\/?)?|^file:(\/\/)?|\?.*/g, "");
  return { file: word.includes("mode=memory") || /^sqlite[\w+]*:\/\/$/.test(word) ? IN_MEMORY : path };
}
