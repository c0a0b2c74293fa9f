import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../../src/config/config.ts";
import { toRule } from "../../../src/config/guard.ts";
import { decisionAmong, verdicts } from "../../support/guard.ts";

const SQL = {
  "db/reset.sql": "-- begin again\n\nDROP SCHEMA public CASCADE;\nCREATE SCHEMA public;\n",
  "db/index.sql":
    "-- never DROP TABLE here\nCREATE INDEX day ON orders (day);\nINSERT INTO notes VALUES ('TRUNCATE t;');\n",
  "db/all.sql": "\\set ON_ERROR_STOP on\n\\ir reset.sql\n",
  "db/loop.sql": "\\i db/loop.sql\n\\i db/loop.sql\n",
  "db/windows.sql": "SELECT 1;\r\nTRUNCATE orders;\r\n",
  "db/trial.sql": "BEGIN;\nDELETE FROM orders;\nROLLBACK;\n",
  "db/every.sql":
    "DO $$ DECLARE r record; BEGIN FOR r IN SELECT tablename FROM pg_tables LOOP EXECUTE 'TRUNCATE TABLE ' || r.tablename; END LOOP; END $$;",
  "wipe.js": "db.users.deleteMany({})\n",
};

verdicts("a SQL file", {
  files: SQL,
  stop: `
    psql "$DATABASE_URL" -f db/reset.sql
    psql --file=db/windows.sql shop
    cd db && psql -qf reset.sql
    mysql shop < db/reset.sql
    mysql shop -e 'source db/reset.sql'
    sqlite3 /srv/app.db '.read db/reset.sql'
    sqlite3 -init db/reset.sql /srv/app.db
    cat db/index.sql db/reset.sql | psql
    cat db/*.sql | docker compose exec -T db psql -U shop
    docker exec -i db psql shop < db/reset.sql
    ssh db psql shop < db/reset.sql
    psql -c "$(cat db/reset.sql)"
    psql -c '\\i db/reset.sql'
    psql -f db/all.sql
    psql -f db/every.sql
    for f in db/*.sql; do psql -f "$f"; done
    npx prisma db execute --file db/reset.sql
    npx wrangler d1 execute shop --remote --file=./db/reset.sql
    mongosh shop wipe.js
    cat > /tmp/fix.sql <<'SQL'⏎DELETE FROM plans;⏎SQL⏎psql -d billing -f /tmp/fix.sql
    echo 'SELECT 1;' > a.sql; echo 'DROP TABLE t;' >> a.sql; psql < a.sql
    f=$(mktemp); printf 'TRUNCATE t;' | tee "$f"; psql -f "$f"
    cp db/reset.sql /tmp/a.sql && psql -f /tmp/a.sql`,
  pass: `
    psql -f db/index.sql
    psql -f db/trial.sql -f db/missing.sql -f db/loop.sql
    cat db/reset.sql; git add db/reset.sql; sqlfluff lint db/reset.sql
    psql -d shop_test -f db/reset.sql
    psql -c 'SELECT 1' -o db/reset.sql
    echo 'SELECT 1;' > db/reset.sql && psql -f db/reset.sql
    psql -f db/index.sql; echo 'DROP TABLE t;' > db/index.sql
    ssh db psql -f db/reset.sql`,
});

const SHELL = {
  ...SQL,
  "fresh.sh": "#!/bin/bash\nset -e\ndocker compose down --volumes\ndocker compose up -d\n",
  "check.sh":
    "#!/bin/bash\n# Do not add docker compose down -v here.\necho 'or run: dropdb shop'\nwipe() { dropdb shop; }\nrm -rf dist\n",
  "bin/drop": '#!/usr/bin/env bash\ndropdb "§{1:-shop}"\n',
  "bin/load": '#!/bin/sh\nROOT="$(cd "$(dirname "$0")/.." && pwd)"\npsql -f "$ROOT/db/reset.sql"\n',
  "bin/lib.sh": "reset_db() {\n  dropdb shop\n}\n",
  "bin/uses-lib":
    '#!/bin/bash\nsource "$(dirname "§{BASH_SOURCE[0]}")/lib.sh"\n[ "$1" = reset ] && reset_db\necho done\n',
  "dev.sh": `usage() { echo "up|reset"; exit 1; }
[ $# -gt 0 ] || usage
main() { case "$1" in up|start) docker compose up ;; reset*) docker compose down -v ;; *) usage ;; esac; }
main "$@"`,
  "flags.sh": `set -euo pipefail; CLEAN=false
while [[ $# -gt 0 ]]; do case $1 in --clean) CLEAN=true; shift ;; --port) PORT=$2; shift 2 ;; *) shift ;; esac; done
if $CLEAN; then docker volume prune -f; fi`,
  "opts.sh": 'while getopts rv o; do case $o in r) R=1 ;; esac; done\nif [ -z "$R" ]; then exit 0; fi\ndropdb shop',
  "each.sh": 'for a in "$@"; do if [[ $a == --wipe ]]; then redis-cli flushall; fi; done',
  "needs.sh": '[ -n "$DEPLOY_HOST" ] || exit 1\nssh $DEPLOY_HOST rm -r /srv/shop',
  "array.sh": 'COMPOSE=(docker compose -f dev.yml)\n"§{COMPOSE[@]}" down -v',
  "top.sh": 'cd "$(git rev-parse --show-toplevel)"\npsql -f db/reset.sql',
  ".git/HEAD": "ref: refs/heads/main",
  "maybe.sh": "if [ -f .stale ]; then dropdb shop; fi",
  "trap.sh": "trap 'docker compose down -v' EXIT\nexit 0",
  "home.sh": 'rm -rf "$HOME"\r\n',
  "empty.sh": 'rm -rf "$BUILD_DIR"/*',
  "self.sh": '"$0"; "$0"; bash self.sh',
  "tests/run.sh": "docker compose down -v",
  "tests/home.sh": "rm -rf ~",
  "bin/tool": "\0ELF rm -rf /",
};

verdicts("a shell script", {
  files: SHELL,
  stop: `
    bash fresh.sh
    sudo sh -ex ./fresh.sh
    ./fresh.sh 2>&1 | tail
    . ./fresh.sh
    bash < fresh.sh
    ssh web bash -s < fresh.sh
    bin/drop
    cd /tmp && ~/project/bin/load
    bin/uses-lib reset
    source bin/lib.sh && reset_db
    ./dev.sh reset-all
    ./dev.sh "$(cat mode)"
    ./flags.sh --port 80 --clean
    ./opts.sh -vr
    ./each.sh -v --wipe
    ./maybe.sh
    ./needs.sh
    ./array.sh
    cd bin && ../top.sh
    ./trap.sh
    sh home.sh
    sh empty.sh
    sh tests/home.sh
    ./self.sh; dropdb shop
    cat > x.sh <<'END'⏎pkill node⏎END⏎chmod +x x.sh && ./x.sh
    { echo set -e; echo dropdb shop; } > x.sh; sh x.sh`,
  pass: `
    bash check.sh
    bash -n fresh.sh; shellcheck fresh.sh; chmod +x fresh.sh; cat fresh.sh
    bin/drop shop_test
    bin/uses-lib status
    source bin/lib.sh
    ./dev.sh up; ./dev.sh; ./dev.sh --help
    ./flags.sh; ./flags.sh --port --clean
    ./opts.sh -v
    ./each.sh; ./each.sh -v
    BUILD_DIR=out sh empty.sh
    ./self.sh
    bash tests/run.sh
    bin/tool
    ssh web ./fresh.sh`,
});

const scripts = (all, more = {}) => JSON.stringify({ ...more, scripts: all }, null, 2);
const PACKAGES = {
  ...SHELL,
  "package.json": scripts(
    {
      build: "rm -rf dist $npm_config_out/x && tsc",
      fresh: "prisma migrate reset --force && node seed.js",
      "db:push": "drizzle-kit push",
      predev: "docker compose down -v",
      dev: "vite",
      setup: "npm run build && npm run fresh",
      all: "run-s build fresh",
      start: "./fresh.sh",
      test: "vitest run",
      "with-env": "dotenv -e .env --",
      "db:reset": "dotenv -e .env.test -- prisma migrate reset --force",
      "db:drop": "dropdb shop_test",
      both: "concurrently vite npm:fresh",
      loop: "npm run loop && npm run loop",
      hint: "echo 'run prisma migrate reset'",
    },
    { workspaces: ["apps/*"], prisma: { seed: "./fresh.sh" } },
  ),
  ".env.test": 'DATABASE_URL="postgresql://localhost/shop_test"\n',
  "apps/api/package.json": scripts({ clean: "dropdb shop", postinstall: "redis-cli flushall" }, { name: "@shop/api" }),
  "apps/web/package.json": scripts({ clean: "rm -rf .next" }, { name: "web" }),
  "broken/package.json": "{",
  "composer.json": scripts({ again: ["@php artisan migrate:fresh"], lint: "pint" }),
};

verdicts("a package script", {
  files: PACKAGES,
  stop: `
    npm run fresh
    npm run -s setup
    npm start
    npm run both
    npx prisma db seed
    npx rimraf ~
    yarn fresh
    bun run all
    node --run fresh
    cd src && pnpm run dev
    pnpm db:push --force
    npm run db:push -- --force
    npm run clean -w apps/api
    npm --prefix apps/api run clean
    pnpm --filter api clean
    pnpm -r clean
    yarn workspace @shop/api clean
    npx turbo run clean
    cd apps/api && npm ci
    pnpm with-env prisma migrate reset
    docker compose exec web npm run fresh
    composer again`,
  pass: `
    npm run build; npm test; npm run; npm install; npm run hint; npm run missing
    pnpm db:push
    npm run db:push --force
    npm run db:reset; npm run db:drop
    npm run loop
    npm view fresh; pnpm add fresh; npm install fresh
    pnpm --filter web clean
    cd apps/web && npm run clean
    cd broken && npm run fresh
    composer lint`,
});

const RECIPES = {
  ...SQL,
  Makefile: `include common.mk
DB ?= shop
COMPOSE := docker compose
.PHONY: build clean

build: ## not: docker compose down -v
\tgo build ./...
\t$(RM) -r $(OUT) $(DESTDIR)/opt/shop/lib
clean: build
\t@echo cleaning
\t-$(COMPOSE) down \\
\t  -v
fresh: clean
drop: ; dropdb $(DB)
sub:
\t$(MAKE) -C api load
stop:
\tdocker rm -f $(shell docker ps -aq)
nuke-%:
\tdropdb $*
down:
ifeq ($(VOLUMES),1)
\t$(COMPOSE) down -v
else
\t$(COMPOSE) down
endif
test-db: export RAILS_ENV = test
test-db:
\tbin/rails db:drop
empty:
\t$(call sql,TRUNCATE orders)
root:
\trm -rf $(OUT)/*
A = $(A)$(A)
self: self
\techo $(A)
`,
  "common.mk": 'define sql\npsql -c "$(1)"\nendef\n',
  "api/Makefile": "load:\n\tpsql -f ../db/reset.sql\n",
  justfile: `db := "shop"
alias r := reset

list:
    @just --list

# dropdb shop
reset name=db: stop
    dropdb {{name}}

stop:
    docker compose stop

again: (reset "shop")

[confirm]
script:
    #!/usr/bin/env python3
    db.execute("TRUNCATE orders")
`,
};

verdicts("a Make or just recipe", {
  files: RECIPES,
  stop: `
    make clean
    make -j 4 build fresh
    make drop
    make sub
    make -C api
    make stop
    make nuke-shop
    make down VOLUMES=1
    make empty
    make root
    just reset
    just stop r
    cd api && just again
    just script`,
  pass: `
    make; make build; make missing; make self
    make -n clean; make --dry-run fresh
    make drop DB=shop_test; DB=shop_test make drop
    make nuke-shop_test
    make down
    make test-db
    make root OUT=out
    just; just stop; just --dry-run reset
    just reset shop_test; just db=shop_test reset`,
});

test.each([
  ["./fresh.sh", "fresh.sh:3"],
  ["cat fresh.sh | sh", "fresh.sh:3"],
  ["bin/uses-lib reset", "bin/lib.sh:2"],
  ["sh home.sh", "home.sh:1"],
  ["./trap.sh", "trap.sh:1"],
  ["psql -f db/all.sql", "db/reset.sql:3"],
  ["cat db/index.sql db/windows.sql | psql", "db/windows.sql:2"],
  ["npm run setup", "package.json:10"],
  ["make fresh", "Makefile:11"],
  ["just reset", "justfile:9"],
])("the message for %s names %s", async (line, place) => {
  expect((await decisionAmong({ ...PACKAGES, ...RECIPES }, line)).reason).toContain(` ${place}: This`);
});

test("a user's rule holds inside a script only if it sees through", async () => {
  const actionWith = async (rule) => {
    const rules = [toRule({ id: "a", match: ["vitest"], message: "Use npm test.", ...rule })];
    const config = { ...DEFAULT_CONFIG, guard: { ...DEFAULT_CONFIG.guard, rules } };
    return (await decisionAmong(PACKAGES, "npm test", { config })).action;
  };
  expect(await actionWith({ action: "deny" })).toBe("pass");
  expect(await actionWith({ action: "deny", see_through: true })).toBe("deny");
  expect(await actionWith({ action: "ask" })).toBe("ask");
});

test("a script that is too deep to follow is no reason to deny, and hides nothing after it", async () => {
  const files = { "deep.sh": `${"( ".repeat(100)}rm -rf out${" )".repeat(100)}` };
  expect((await decisionAmong(files, "./deep.sh")).action).toBe("pass");
  expect((await decisionAmong(files, "./deep.sh; dropdb shop")).action).toBe("ask");
});

test("no file's content crashes the guard, or hides what follows in the line", async () => {
  const pieces = fc.constantFrom(
    ...`a a: \t $( ) { } {{ }} [ ] ( ' " ´ \\ # = := , ; % $ * . | null ifeq else endif define case if then fi def function query( exec( DROP TABLE \\i "scripts":`.split(
      " ",
    ),
    " ",
    "\n",
  );
  const line = "sh a.sh; psql -f a.sql; node a.js; python a.py; make a; just a; npm run a; dropdb shop";
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 40 }), async (parts) => {
    const names = ["a.sh", "a.sql", "a.js", "a.py", "Makefile", "justfile", "package.json"];
    const files = Object.fromEntries(names.map((name) => [name, parts.join("")]));
    expect((await decisionAmong(files, line)).reason).toContain("databases.drop-tool");
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
