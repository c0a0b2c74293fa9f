import { lastValue, readArguments } from "../../../command/flags.ts";
import { programsIn, valued } from "../../../command/launchers.ts";
import type { Invocation } from "../../../command/line.ts";
import { isKnown, plain, UNKNOWN } from "../../../command/marks.ts";
import { valueIn } from "../../../command/scripts/env-files.ts";
import { isLiveName, isTestName } from "../test-names.ts";
import { type Database, databaseAt, UNKNOWN_DATABASE } from "./database.ts";

const TEST_DATABASE: Database = { name: "test", host: "" };

/** The variable by which each framework chooses its test database. Prisma and Drizzle have none. */
const ENVIRONMENTS: [programs: RegExp, variable: string][] = [
  [/^(rails|rake)$/, "RAILS_ENV"],
  [/^mix$/, "MIX_ENV"],
  [/^console$/, "APP_ENV"],
  [/^(knex|sequelize(-cli)?)$/, "NODE_ENV"],
  [/^(manage\.py|django(-admin)?)$/, "DJANGO_SETTINGS_MODULE"],
];
const OPTIONS = valued("env e, environment, settings, url u, db-url");

/** The database that a framework's command, or code that names none, would reach. */
export function configuredDatabase(invocation: Invocation): Database {
  const { surroundings, args } = invocation;
  const names = programsIn(invocation).map(({ name }) => name);
  const read = readArguments(args, { options: OPTIONS });
  const option = (...names: string[]): string | undefined => names.flatMap((name) => lastValue(read, name) ?? [])[0];
  // rake takes variables as operands too.
  const variable = (name: string): string | undefined => {
    const value =
      args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1) ?? surroundings?.variable(name);
    return (value && isKnown(value) && plain(value)) || undefined;
  };
  const envFile = (name: string): string | undefined => surroundings?.open(name)[0]?.text;
  const environment = option("env", "environment", "settings");
  if (names.some((name) => name === "artisan" || name === "sail"))
    return laravelDatabase(environment ?? variable("APP_ENV"), variable, envFile);

  // A URL outranks the name of an environment.
  const given = surroundings?.variable("DATABASE_URL");
  const url = option("url", "db-url") ?? variable("DATABASE_URL") ?? (given === UNKNOWN ? undefined : given);
  if (url) return databaseAt(url);
  const chooser = ENVIRONMENTS.find(([programs]) => names.some((name) => programs.test(name)))?.[1];
  if (chooser) return isTestName(environment ?? variable(chooser)) ? TEST_DATABASE : UNKNOWN_DATABASE;
  if (variable("PGDATABASE")) return databaseAt(variable("PGDATABASE"), variable("PGHOST"));
  const readsEnvFile = names.some((name) => /^(prisma|drizzle-kit|dbmate)$/.test(name));
  const database = readsEnvFile ? databaseAt(valueIn(envFile(".env"), "DATABASE_URL")) : UNKNOWN_DATABASE;
  // Prisma looks for a SQLite file beside its schema.
  const isBesideSchema = "file" in database && names.includes("prisma") && !database.file.startsWith("/");
  return isBesideSchema ? { file: `prisma/${database.file}` } : database;
}

/** With no `.env.testing`, `--env=testing` silently uses the database of `.env`. */
function laravelDatabase(
  environment: string | undefined,
  variable: (name: string) => string | undefined,
  envFile: (name: string) => string | undefined,
): Database {
  const own = environment ? envFile(`.env.${environment}`) : undefined;
  const setting = (name: string): string | undefined => variable(name) ?? valueIn(own ?? envFile(".env"), name);
  const name = setting("DB_DATABASE");
  if (setting("DB_CONNECTION") === "sqlite" || name === ":memory:") return { file: name ?? "database/database.sqlite" };
  const isApart = own && name && !isLiveName(name) && name !== valueIn(envFile(".env"), "DB_DATABASE");
  return isApart && isTestName(environment) ? TEST_DATABASE : databaseAt(name, setting("DB_HOST"));
}
