import type { McpTool } from "../../protocols/tool-call.ts";
import { quote } from "../system/quote.ts";
import { isWellFormed, sqlStatements } from "./guard/databases/sql.ts";

type Fields = Record<string, unknown>;

const SQL_KEY = /^(sql\w*|\w*_sql|quer(y|ies)(_?(text|string))?|statements?|stmt|ddl|migration)$/i;
const SHELL_KEY = /^(commands?|cmd|command_?line|cli_?command|shell(_?command)?|script|bash)$/i;
const CODE_KEY = /^(code|script)$/i;
/** Such a tool looks for its text, stores it or explains it, and runs none of it. */
const RUNS_NOTHING =
  /(^|[^a-z])(search|find|grep|docs?|lookup|explain|lint|format|validate|parse|check|ask|write|edit|save|note|memor(y|ies)|comment|issue|message|snippet)(?![a-z])/i;
const RUNS_SQL =
  /sql|postgres|pg|maria|supabase|neon|turso|d1|db|database|query|snowflake|clickhouse|planetscale|prisma|migrat|exec/i;
const ELSEWHERE = /ssh|remote|docker|container|kube|k8s|pod\b/i;
const MAX_DEPTH = 4;

/**
 * The statements, shell lines and code in an MCP tool's arguments, as the shell lines that would do the same. They are
 * only text for the guard.
 */
export function linesInArguments({ server, name }: McpTool, input: unknown): string[] {
  const tool = `${server} ${name.replace(/(?<=[a-z])(?=[A-Z])/g, "_")}`;
  const isSql = RUNS_SQL.test(tool);
  if (RUNS_NOTHING.test(tool.slice(server.length)) && !/sql|query|exec|run|command/i.test(name)) return [];
  if (/search|docs|explain|lint|format|validate/i.test(name) || /sandbox|e2b/i.test(tool)) return [];
  return objectsIn(input, 0).flatMap((fields) => {
    const field = (key: RegExp): string | undefined =>
      Object.entries(fields).find(([name, value]) => key.test(name) && typeof value === "string")?.[1] as
        | string
        | undefined;
    if (fields.dry_run === true || fields.dryRun === true) return [];
    return Object.entries(fields).flatMap(([key, value]) =>
      textsOf(key, value, fields).flatMap((text) => {
        const statements = sqlStatements(text, "standard");
        const isStatement = SQL_KEY.test(key) ? isSql || !/^quer/i.test(key) : isSql && SHELL_KEY.test(key);
        const database = quote(field(/^(database|db)(_?name)?$/i) ?? "unknown");
        const lines: string[] = [];
        if (isStatement && statements.some(isWellFormed)) lines.push(`psql --dbname ${database} <<< ${quote(text)}`);
        if (/mongo/i.test(tool) && /^(query|command|code|script)$/.test(key))
          lines.push(`mongosh ${database} <<< ${quote(text)}`);
        if (/redis|valkey/i.test(tool) && SHELL_KEY.test(key)) lines.push(`redis-cli <<< ${quote(text)}`);
        const language = `${field(/^lang(uage)?$/) ?? tool}`;
        const interpreter = /python|jupyter|^py$/i.test(language)
          ? "python"
          : /javascript|typescript|node|^[jt]s$/i.test(language)
            ? "node"
            : undefined;
        if (CODE_KEY.test(key) && interpreter) lines.push(`${interpreter} <<< ${quote(text)}`);
        else if (SHELL_KEY.test(key) || (CODE_KEY.test(key) && /sh(ell)?\b/.test(language))) {
          const folder = field(/^(cwd|dir|directory|work(ing)?_?dir(ectory)?)$/i);
          const code = folder ? `cd ${quote(folder)}\n${text}` : text;
          lines.push(ELSEWHERE.test(tool) || field(/^(host|container|pod)/i) ? `ssh host ${quote(code)}` : code);
        }
        return lines;
      }),
    );
  });
}

function objectsIn(value: unknown, depth: number): Fields[] {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  const inner = Object.values(value).flatMap((each) => objectsIn(each, depth + 1));
  return Array.isArray(value) ? inner : [value as Fields, ...inner];
}

/** A `command` may be a list of words, or have its words in `args`. Any other list holds whole statements or lines. */
function textsOf(key: string, value: unknown, { args }: Fields): string[] {
  const strings = (list: unknown): string[] => [list].flat().filter((each) => typeof each === "string");
  if (!/^(command|cmd)$/.test(key)) return strings(value);
  const words = [
    ...(Array.isArray(value) ? strings(value).map(quote) : strings(value)),
    ...(Array.isArray(args) ? strings(args).map(quote) : []),
  ];
  return words.length > 0 ? [words.join(" ")] : [];
}
