import { type Arguments, lastValue, readArguments } from "../../../command/flags.ts";
import { valued } from "../../../command/launchers.ts";
import { UNKNOWN, WILDCARD } from "../../../command/marks.ts";
import type { Spoken } from "../../../config/guard.ts";
import { type Database, databaseAt, databaseFile, IN_MEMORY, UNKNOWN_DATABASE } from "./database.ts";

type Variable = (name: string) => string | undefined;

/** A program that sends statements to a database. Besides its options, it takes them from its input. */
export interface Client {
  speaks: Exclude<Spoken, "code">;
  dialect?: "mysql";
  /** As in flags.ts. `code` takes statements, and `file` a file of them. */
  options: readonly string[];
  /** It is a client only with these words. */
  subcommand?: RegExp;
  /** Its operands are statements too. */
  takesOperands?: boolean;
  /** Without this, a framework's settings tell the database. */
  database?(read: Arguments, variable: Variable): Database;
}

const letters = (names: string): string[] => [...names].map((letter) => `${letter} ${letter}=`);
const each = (names: string, client: Client): [string, Client][] => names.split(" ").map((name) => [name, client]);
const hosted = (subcommand: RegExp, options = "code c, file f"): Client => ({
  speaks: "sql",
  options: valued(options),
  subcommand,
  takesOperands: true,
  database: () => UNKNOWN_DATABASE,
});
const standalone = (options: string): Client => ({
  ...hosted(/^/, `${options}, database d`),
  database: (read) => databaseAt(lastValue(read, "database") ?? lastValue(read, "url")),
});

/** Those of psql, dropdb, createdb and pg_restore. */
export const POSTGRES = [
  ...valued("dbname d, host h, port p, username U, maintenance-db, set v, variable, output o, log-file L"),
  ...letters("FPRT"),
];
export const MYSQL = ["password p?", ...valued("database D, host h, port P, socket S, user u")];
const REDIS = [
  ...letters("hpsaurintdDX"),
  ...valued("user, pass, sni, cacert, cacertdir, cert, key, cluster, pattern, eval, rdb"),
];

const WRANGLER_FILES = `.wrangler/state/v3/d1/miniflare-D1DatabaseObject/${WILDCARD}*.sqlite`;

export const CLIENTS = new Map<string, Client>([
  ...each("psql pgcli", {
    speaks: "sql",
    options: [...valued("code c, file f"), ...POSTGRES],
    database: (read, variable) =>
      databaseAt(
        lastValue(read, "dbname") ?? read.operands[0] ?? variable("PGDATABASE"),
        lastValue(read, "host") ?? variable("PGHOST"),
      ),
  }),
  ...each("mysql mariadb mycli", {
    speaks: "sql",
    dialect: "mysql",
    options: ["code e=", ...MYSQL],
    database: (read) => databaseAt(read.operands[0] ?? lastValue(read, "database"), lastValue(read, "host")),
  }),
  ...each("sqlite3 litecli duckdb", {
    speaks: "sql",
    options: valued("code, file, separator, nullvalue, newline"),
    takesOperands: true,
    database: ({ operands }) => databaseFile(operands[0] ?? IN_MEMORY),
  }),
  ...each("manage.py django-admin django", {
    speaks: "sql",
    options: ["code c="],
    subcommand: /\bdbshell\b/,
    takesOperands: true,
  }),
  ["rails", { speaks: "sql", options: [], subcommand: /^(db|dbconsole)( |$)/ }],
  ["prisma", { speaks: "sql", options: ["file="], subcommand: /\bdb execute\b/ }],
  ["console", { speaks: "sql", options: [], subcommand: /\b(dbal:run-sql|doctrine:query:sql)\b/, takesOperands: true }],
  [
    "wrangler",
    {
      ...hosted(/\bd1 execute\b/),
      database: ({ options }) => (options.has("local") ? { file: WRANGLER_FILES } : UNKNOWN_DATABASE),
    },
  ],
  ["heroku", hosted(/\b(pg:)?psql\b/)],
  ["turso", hosted(/\bdb shell\b/)],
  ["supabase", hosted(/\bdb (query|execute)\b/)],
  ["railway", hosted(/\bconnect\b/)],
  ["pscale", hosted(/\bshell\b/)],
  ["bq", hosted(/\bquery\b(?!.* --dry_run)/)],
  ...each("fly flyctl", hosted(/\b(postgres|pg|mpg) connect\b/, "config c")),
  ["cockroach", { ...standalone("code e, file f, url"), subcommand: /^sql\b/ }],
  ["sqlcmd", standalone("code Q, code q, file i")],
  ["cqlsh", standalone("code e, file f")],
  ["usql", standalone("code c, file f")],
  ...each("clickhouse clickhouse-client snowsql", standalone("code q, file f")),
  ...each("mongosh mongo", {
    speaks: "mongodb",
    options: valued("code, file f, host, port, username u, password p, authenticationDatabase"),
    database: (read) =>
      databaseAt(read.operands.find((word) => !word.endsWith(".js")) ?? UNKNOWN, lastValue(read, "host")),
  }),
  ...each("redis-cli valkey-cli", { speaks: "redis", options: REDIS, database: () => UNKNOWN_DATABASE }),
]);

/** Clients have many names for the two options that matter here. */
const CODE_OPTION = /^(--(command|execute|init-command|eval|query)|--?cmd)(?==|$)/;
const FILE_OPTION = /^(--(queries-file|filename)|--?init)(?==|$)/;

export function readClientArguments(client: Client, args: readonly string[]): Arguments {
  if (client.speaks === "redis") return readArguments(args, { options: client.options, inOrder: true });
  const words = args.map((arg) => arg.replace(CODE_OPTION, "--code").replace(FILE_OPTION, "--file"));
  // sqlite3 writes its long options with one dash. A statement may start with a comment.
  const spelled = words.map((word) =>
    /^--\s/.test(word) ? ` ${word}` : word.replace(/^-(separator|nullvalue|newline)$/, "--$1"),
  );
  return readArguments(spelled, { options: client.options });
}
