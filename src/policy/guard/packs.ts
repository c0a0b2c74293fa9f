import { programsIn } from "../../command/launchers.ts";
import { isCutShort, type Line } from "../../command/line.ts";
import { type GuardConfig, type GuardRule, type PackName, toRule, type WrittenRule } from "../../config/guard.ts";

interface Pack {
  /** Those that its rules name. It is loaded only for a line that runs one of them. */
  programs: string;
  load(): Promise<{ default: { guard: { rules: WrittenRule[] } } }>;
}

export const PACKS: Record<PackName, Pack> = {
  databases: {
    programs:
      "psql pgcli mysql mariadb mycli sqlite3 litecli manage.py django-admin django rails prisma mongosh mongo redis-cli valkey-cli dropdb mysqladmin mariadb-admin mysqlimport mariadb-import mongorestore mongoimport pg_restore drizzle-kit supabase sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm knex rake artisan console alembic flask mix dotnet flyway dbmate db:reset db:drop",
    load: () => import("./packs/databases.toml"),
  },
  cloud: {
    programs: "terraform tofu terragrunt pulumi aws gcloud gsutil az bq",
    load: () => import("./packs/cloud.toml"),
  },
  containers: {
    programs: "docker podman nerdctl docker-compose podman-compose kubectl oc",
    load: () => import("./packs/containers.toml"),
  },
  "git-remote": {
    programs: "git gh glab",
    load: () => import("./packs/git-remote.toml"),
  },
};

export const packRules = async (name: PackName): Promise<GuardRule[]> =>
  (await PACKS[name].load()).default.guard.rules.map((rule) => ({ ...toRule(rule), id: `${name}.${rule.id}` }));

/** The user's rules, and those of the packs that may bear on a line, each under its full id. */
export async function rulesFor(line: Line, { rules, packs, disabled }: GuardConfig): Promise<GuardRule[]> {
  const programs = new Set((packs.length > 0 ? line.invocations : []).flatMap(programsIn).map(({ name }) => name));
  const needed = [...new Set(packs)].filter(
    (pack) => isCutShort(line) || PACKS[pack].programs.split(" ").some((name) => programs.has(name)),
  );
  const ready = (await Promise.all(needed.map(packRules))).flat().filter(({ id }) => !disabled.includes(id));
  return [...rules.map((rule) => ({ ...rule, id: `user.${rule.id}` })), ...ready];
}
