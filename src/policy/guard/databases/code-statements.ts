import { type Code, callsIn, itemsIn, type Literal } from "../../../command/code/code.ts";
import { literalsReaching } from "../../../command/code/flow.ts";
import { codeRunBy } from "../../../command/code/interpreters.ts";
import { type FilePlace, type Invocation, originAt } from "../../../command/line.ts";
import { TEMPORARY_PATH } from "../../../command/marks.ts";
import { isTestName } from "../test-names.ts";
import { bareCode } from "./bare-code.ts";
import { type Database, databaseAt, databaseFile, IN_MEMORY, UNKNOWN_DATABASE } from "./database.ts";
import { isWellFormed, sqlStatements } from "./sql.ts";
import type { Statement } from "./statements.ts";

/** The functions by which the common drivers and frameworks send SQL. */
const SENDS_SQL =
  /(^|\.)\$?(query|exec|execute|run|raw|sql|unsafe|none|any|batch|prepare|statement|unprepared|do|command)(_?(many|script|raw(unsafe)?|sql|driver_sql|query|batch|multiple|async|sync|context|update|delete))?!?$|^((pg|mysqli)_query|delete|update)$/i;
const DESTROYS = /\b(drop|truncate|delete|update)\s|\.sql$/i;
const URL = /^(postgres(ql)?|mysql|mariadb|mssql|mongodb|rediss?|sqlite3?)(\+\w+)?:|\bdbname=/;
const DATABASE_FILE = /^[^\s*]*\.(db|sqlite3?|duckdb)$/;
/** What stands before the name of a database: `database: `, `dbname=`, `client.db(`. */
const NAMES_DATABASE = /\b(database|dbname|dbName|db)\s*[:=(]\s*$/;
const NAMES_HOST = /\bhost\s*[:=]\s*$/;

/** The SQL that code sends to a database, and the code itself, for the frameworks' calls that delete everything. */
export function codeStatements(invocation: Invocation): Statement[] {
  return codeRunBy(invocation).flatMap((code) => {
    const databases = databasesOf(code);
    const at = (offset: number) => (): FilePlace | undefined =>
      code.file ? originAt({ file: code.file, line: 1 }, code.text, offset) : undefined;
    const sql = sentBy(code).flatMap(({ value, start }) => {
      const files = /^\S+\.sql$/.test(value)
        ? (invocation.surroundings?.open(value) ?? [])
        : [{ path: undefined, text: value }];
      return files.flatMap(({ path, text }) =>
        sqlStatements(text, "standard")
          .filter(isWellFormed)
          .map(({ offset, ...statement }): Statement => {
            const originAmong = path
              ? () => originAt({ file: path, line: 1 }, text, offset)
              : at(Math.min(start + offset + 1, code.text.length));
            return { ...statement, speaks: "sql", databases, originAmong };
          }),
      );
    });
    const calls = bareCode(code).map(
      ({ offset, ...statement }): Statement => ({ ...statement, speaks: "code", databases, originAmong: at(offset) }),
    );
    return [...sql, ...calls];
  });
}

function sentBy(code: Code): Literal[] {
  if (!code.literals.some(({ value }) => DESTROYS.test(value))) return [];
  // Later arguments are values, unless the first is a connection or a context.
  const spans = callsIn(code, SENDS_SQL)
    .filter(({ name }) => !/^(subprocess|sp)\./.test(name))
    .flatMap((call) => itemsIn(code, call).slice(0, /_query$|Context$|!$/.test(call.name) ? 2 : 1));
  return literalsReaching(code, spans).sort((one, other) => one.start - other.start);
}

/** The databases that the code names. None if it leaves that to its environment. */
function databasesOf({ literals, masked, text }: Code): Database[] {
  const follows = (pattern: RegExp, { start }: Literal): boolean =>
    pattern.test(masked.slice(Math.max(0, start - 30), start));
  const host = literals.find((literal) => follows(NAMES_HOST, literal))?.value;
  const inTemporaryFolder = /\b(tempfile|mkdtemp\w*|tmpdir|tmp_path)\b/.test(masked);
  const named = literals.flatMap((literal): Database[] => {
    const { value } = literal;
    if (value === IN_MEMORY) return [{ file: value }];
    if (DATABASE_FILE.test(value) && !/^django\b/.test(value))
      return [databaseFile(inTemporaryFolder ? TEMPORARY_PATH : value)];
    return URL.test(value) || follows(NAMES_DATABASE, literal) ? [databaseAt(value, host)] : [];
  });
  if (named.length === 0 && masked.includes("duckdb.connect()")) return [{ file: IN_MEMORY }];
  if (named.length === 0 && inTemporaryFolder && /sqlite/i.test(masked)) return [{ file: TEMPORARY_PATH }];
  const variables = [...text.matchAll(/\b\w*(?:DATABASE|DB)\w*_UR[LI]\w*/g)].map(([name]) => databaseAt(name));
  if (named.length === 0 && variables.some((each) => "name" in each && isTestName(each.name))) return variables;
  // In `process.env.DATABASE_URL ?? "postgres:///test"`, the string is only a fallback.
  const isFallback =
    named.length > 0 && /\b(env\.\w+ *(\|\||\?\?)|(getenv|environ\.get|ENV\.fetch)\(' *',) *'/.test(masked);
  return isFallback ? [UNKNOWN_DATABASE] : named;
}
