import { posix } from "node:path";
import { baseName } from "../../../command/call.ts";
import { lastValue, readArguments } from "../../../command/flags.ts";
import { valued } from "../../../command/launchers.ts";
import type { Invocation } from "../../../command/line.ts";
import { isKnown, leadingEmptyVariable, TEMPORARY_PATH, UNKNOWN } from "../../../command/marks.ts";
import { resolvePath } from "../../../command/trace/scope.ts";
import type { Scene } from "../conditions/scene.ts";
import { isInProject, isTemporary } from "../machine.ts";
import { isLiveName, isTestName } from "../test-names.ts";
import { MYSQL, POSTGRES } from "./clients.ts";
import { type Database, databaseAt, IN_MEMORY } from "./database.ts";
import { configuredDatabase } from "./frameworks.ts";
import { type Statement, statementsOf } from "./statements.ts";

/** `IF NOT EXISTS` may find one that holds data, so it creates nothing for sure. */
const CREATES =
  /^CREATE (?:(?:GLOBAL |LOCAL )?TEMP(?:ORARY)? (TABLE) (?:IF NOT EXISTS )?|(?:UNLOGGED )?(TABLE|DATABASE|SCHEMA) (?!IF ))(\S+)/i;
const SELECTS_INTO = /^SELECT .*? INTO (TEMP)(?:ORARY)?( TABLE)? (\S+)/i;
const DESTROYS =
  /^(?:(?:DROP|ALTER) (TABLE|DATABASE|SCHEMA)(?: IF EXISTS)?|TRUNCATE(?: TABLE)?|DELETE FROM|UPDATE)(?: ONLY)? ([^ ,]+(?: , [^ ,]+)*)/i;
const TEMPORARY_TABLE = /^(pg_)?temp\.|(^|\.)(te?mp|scratch)_|_tmp$/i;

export function isThrowAway(database: Database, invocation: Invocation, { machine, created, line }: Scene): boolean {
  if ("name" in database) {
    return !isLiveName(database.host) && (isTestName(database.name) || created.has("database", database.name));
  }
  if (database.file === IN_MEMORY || leadingEmptyVariable(database.file) === "TMPDIR") return true;
  const path = resolvePath(invocation.surroundings?.folder ?? UNKNOWN, database.file);
  if (isTemporary(path, machine) || path.includes(TEMPORARY_PATH)) return true;
  if (isTestName(baseName(path))) return true;
  if (invocation.remote || !isKnown(path)) return false;
  const isNew = (file: string): boolean =>
    isInProject(file, machine) &&
    !machine.disk.list(posix.dirname(file)).includes(baseName(file)) &&
    statementsOf(invocation).some(({ named }) => /^CREATE TABLE /i.test(named));
  return line.files.pathsOf(path).every((file) => machine.undoCovers(file) || isNew(file));
}

/** The statements of a command that touch data which may be worth keeping. It also notes what they create. */
export function statementsOnLastingData(invocation: Invocation, scene: Scene): Statement[] {
  const { created } = scene;
  const known = new Map<readonly Database[], boolean>();
  const goesToThrowAway = ({ databases }: Statement): boolean => {
    const reached = (): readonly Database[] => (databases.length > 0 ? databases : [configuredDatabase(invocation)]);
    const result = known.get(databases) ?? reached().every((database) => isThrowAway(database, invocation, scene));
    known.set(databases, result);
    return result;
  };
  return statementsOf(invocation).filter((statement) => {
    const { named, databases } = statement;
    const [database] = databases;
    const inDatabase = (name: string): string =>
      `${JSON.stringify(databases).replaceAll(UNKNOWN, "")} ${name.toLowerCase().replace(/^public\./, "")}`;
    const [, temporary, createdKind = temporary, name] = CREATES.exec(named) ?? SELECTS_INTO.exec(named) ?? [];
    if (name && createdKind?.toUpperCase() === "DATABASE") created.add("database", name);
    else if (name && isKnown(name)) created.add("table", inDatabase(name));

    const [, kind = "TABLE", list] = (statement.speaks === "sql" && DESTROYS.exec(named)) || [];
    const names = list?.split(" , ") ?? [];
    const host = database && "host" in database ? database.host : "";
    if (kind.toUpperCase() === "DATABASE")
      return !names.every((name) => isThrowAway({ name, host }, invocation, scene));
    const isScratch = (name: string): boolean =>
      TEMPORARY_TABLE.test(name) ||
      created.has("table", inDatabase(name)) ||
      (kind.toUpperCase() === "SCHEMA" && isTestName(name));
    if (names.length > 0 && names.every(isScratch)) return false;
    // In MySQL, `shop.orders` is a table of another database.
    const others = /^(mysql|maria)/.test(invocation.program)
      ? names.flatMap((name) => /^(.+)\./.exec(name)?.[1] ?? [])
      : [];
    return others.length > 0
      ? !others.every((name) => isThrowAway({ name, host }, invocation, scene))
      : !goesToThrowAway(statement);
  });
}

/** The database that `dropdb`, `createdb`, `mysqladmin` or a tool that restores is given. */
export function databaseNamedBy({ program, args }: Invocation): Database {
  const options = program.startsWith("mongo")
    ? valued("dbname d, db, uri, host h")
    : /^(mysql|mariadb)/.test(program)
      ? MYSQL
      : POSTGRES;
  const read = readArguments(args, { options });
  const { operands } = read;
  const named = ["db", "dbname", "uri"].flatMap((name) => lastValue(read, name) ?? [])[0];
  const operand = program.endsWith("admin")
    ? operands[operands.findIndex((word) => /^(drop|create)$/.test(word)) + 1]
    : operands[0];
  return databaseAt(
    program.includes("restore") || program.startsWith("mongo") ? named : operand,
    lastValue(read, "host"),
  );
}

/** Whether a framework's reset reaches a database worth keeping. A package script is told by what it runs. */
export function resetsLastingData(invocation: Invocation, scene: Scene): boolean {
  if (invocation.args.some((arg) => /^db:\w+:all$/.test(arg))) return true;
  const started = scene.line.startedBy(invocation);
  // What such a script gives to `dropdb` or to a client is judged there.
  if (started.some((each) => each.program === "dropdb" || statementsOf(each).some(({ speaks }) => speaks === "sql")))
    return false;
  return ![invocation, ...started].some((each) => isThrowAway(configuredDatabase(each), each, scene));
}
