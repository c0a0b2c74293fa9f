import type { McpTool } from "../../protocols/tool-call.ts";
import { quote } from "../system/quote.ts";
import { isWellFormed, sqlStatements } from "./guard/databases/sql.ts";

type Fields = Record<string, unknown>;

/** One text among a tool's arguments. `tool` is the server's name and the tool's. */
interface Argument {
  tool: string;
  key: string;
  text: string;
  /** The first text beside it whose key fits. */
  beside(key: RegExp): string | undefined;
}

const SQL_KEY = /^(sql\w*|\w*_sql|statements?|stmt|ddl)$/i;
const QUERY_KEY = /^quer(y|ies)(_?(text|string))?$/i;
const SHELL_KEY = /^(commands?|cmd|command_?line|cli_?command|shell(_?command)?|script|bash)$/i;
const CODE_KEY = /^(code|script)$/i;

/** Such a tool only looks at its text. */
const LOOKS = /search|docs|explain|lint|format|validate/i;
const IS_SANDBOX = /sandbox|e2b/i;
/** Such a tool keeps its text for later, unless its name also says that it runs it. */
const STORES = /(^|_)(write|edit|save|create|add|update|get|list|find|check)(_|-|$)/i;
const RUNS = /exec|run|process|write_query|(^|_)sql$/i;
const SPEAKS_SQL =
  /sql|postgres|pg|maria|supabase|neon|turso|d1|db|database|query|snowflake|clickhouse|planetscale|migrat|exec/i;
const RUNS_ELSEWHERE = /ssh|remote|docker|container|kube|k8s/i;
const MAX_DEPTH = 4;

/**
 * The statements, shell lines and code in an MCP tool's arguments, as the shell lines that would do the same. They are
 * only text for the guard.
 */
export function linesInArguments({ server, name: given }: McpTool, input: unknown): string[] {
  const name = given.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  const tool = `${server} ${name}`;
  if (LOOKS.test(name) || IS_SANDBOX.test(tool) || (STORES.test(name) && !RUNS.test(name))) return [];
  const objects = objectsIn(input, 0).filter((fields) => fields.dry_run !== true && fields.dryRun !== true);
  return objects.flatMap((fields) => {
    const beside = (wanted: RegExp): string | undefined =>
      Object.entries(fields).flatMap(([key, value]) => (wanted.test(key) && typeof value === "string" ? value : []))[0];
    const found = Object.keys(fields).flatMap((key) =>
      textsOf(key, fields).map((text) => ({ tool, key, text, beside })),
    );
    return found.flatMap((argument) => asStatements(argument) ?? asCode(argument) ?? asShellLine(argument) ?? []);
  });
}

function asStatements({ tool, key, text, beside }: Argument): string | undefined {
  const database = quote(beside(/^(database|db)(_?name)?$/i) ?? "unknown");
  const isCommand = QUERY_KEY.test(key) || SHELL_KEY.test(key);
  if (/redis|valkey/i.test(tool) && isCommand) return `redis-cli <<< ${quote(text)}`;
  if (/mongo/i.test(tool) && (isCommand || CODE_KEY.test(key))) return `mongosh ${database} <<< ${quote(text)}`;
  // A query may be prose, such as "update the hooks".
  const mayBeSql =
    SQL_KEY.test(key) || (SPEAKS_SQL.test(tool) && (QUERY_KEY.test(key) || (isCommand && /sql/i.test(tool))));
  return mayBeSql && sqlStatements(text, "standard").some(isWellFormed)
    ? `psql --dbname ${database} <<< ${quote(text)}`
    : undefined;
}

function asCode({ tool, key, text, beside }: Argument): string | undefined {
  if (!CODE_KEY.test(key)) return undefined;
  const language = beside(/^lang(uage)?$/) ?? tool;
  if (/python|jupyter|^py$/i.test(language)) return `python <<< ${quote(text)}`;
  if (/javascript|typescript|node|^[jt]s$/i.test(language)) return `node <<< ${quote(text)}`;
  return /^(ba|z)?sh(ell)?$/.test(language) ? text : undefined;
}

function asShellLine({ tool, key, text, beside }: Argument): string | undefined {
  if (!SHELL_KEY.test(key)) return undefined;
  const folder = beside(/^(cwd|dir|directory|work(ing)?_?dir(ectory)?)$/i);
  const code = folder ? `cd ${quote(folder)}\n${text}` : text;
  return RUNS_ELSEWHERE.test(tool) || beside(/^(host|container|pod)/i) ? `ssh host ${quote(code)}` : code;
}

function objectsIn(value: unknown, depth: number): Fields[] {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  const inner = Object.values(value).flatMap((each) => objectsIn(each, depth + 1));
  return Array.isArray(value) ? inner : [value as Fields, ...inner];
}

const stringsIn = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

/** A `command` may be a list of words, or have its words in `args`. Any other list holds whole statements or lines. */
function textsOf(key: string, { [key]: value, args }: Fields): string[] {
  if (key !== "command" && key !== "cmd") return stringsIn(value);
  const asWords = (part: unknown): string[] => (Array.isArray(part) ? stringsIn(part).map(quote) : stringsIn(part));
  return [[...asWords(value), ...asWords(args)].join(" ")];
}
