import { expect, test } from "vitest";
import { decisionAmong, verdicts } from "../../support/guard.ts";

verdicts("SQL in inline code", {
  files: { "reset.sql": "DROP TABLE orders;" },
  stop: `
    node -e "new (require('pg').Pool)().query('TRUNCATE invoices, payments CASCADE')"
    node --input-type=module --eval 'await sql´DROP TABLE IF EXISTS users´'
    node -e 'for (const t of all) await db.query("TRUNCATE TABLE " + t + " CASCADE")'
    node -e 'const q = (s) => pool.query(s); q("DELETE FROM users")'
    node -e '["DELETE FROM a", "DELETE FROM b"].forEach((s) => db.prepare(s).run())'
    node -e 'db.query(fs.readFileSync("reset.sql", "utf8"))'
    node -e 'db.query({ text: "UPDATE users SET admin = true" })'
    npx tsx -e 'await prisma.$executeRawUnsafe(´TRUNCATE "§{name}" RESTART IDENTITY´)'
    bun -e 'await db.execute(sql´drop schema public cascade´)'
    deno eval 'await client.query("DROP TABLE t")'
    pnpm with-env node -e 'await sql(´TRUNCATE TABLE §{t} CASCADE´)'
    python3 - <<'PY'⏎with psycopg.connect(os.environ["DATABASE_URL"]) as c:⏎    c.execute("DROP TABLE bookings")⏎PY
    python <<'PY'⏎sql = """⏎  DELETE FROM orders;⏎"""⏎cur.execute(sql)⏎PY
    python -c 'for s in ("DELETE FROM a", "DELETE FROM b"): cur.execute(s)'
    uv run python -c 'conn.execute(text(f"TRUNCATE {table}"))'
    python -c 'sqlite3.connect("/srv/shop.db").executescript("DROP TABLE t")'
    python -c 'psycopg.connect(os.getenv("URL", "postgres:///shop_test")).execute("DROP TABLE t")'
    docker compose exec web python -c 'cur.execute("DROP TABLE %s" % name)'
    ruby -e 'PG.connect(dbname: "shop").exec "TRUNCATE orders"'
    php -r '$pdo->exec("DELETE FROM users");'
    perl -MDBI -e '$dbh->do("DROP TABLE t")'`,
  pass: `
    node -e "pool.query('SELECT count(*) FROM invoices'); console.log('TRUNCATE invoices')"
    node -e 'db.query("DELETE FROM users WHERE id = $1", [4]) // db.query("DELETE FROM users")'
    node -e 'db.query("DELETE FROM " + table + " WHERE id = 4")'
    node -e 'db.query("DELETE FROM users " + where); db.query(´UPDATE t SET a = 1 §{where}´)'
    node -e 'let s = "DELETE FROM users"; s += " WHERE id = 4"; db.query(s)'
    node -e 'db.query("INSERT INTO log VALUES ($1)", ["DROP TABLE users"])'
    node -e 'task.run("Delete the old files"); bar.update("Update complete"); run("truncate long names to fit")'
    node -e 'fs.writeFileSync("down.sql", "DROP TABLE users;")'
    node -e 'new Pool({ database: "shop_test" }).query("TRUNCATE t")'
    node --check -e 'db.query("DROP TABLE t")'
    python3 -c "print(open('reset.sql').read().count('DROP TABLE'))"
    python -c 'subprocess.run(["grep", "DROP TABLE users"]); d.update({"sql": "DROP TABLE users"})'
    python -c 'print(sqlparse.format("DROP TABLE users"))'
    python - <<'PY'⏎cur.execute("DELETE FROM orders "⏎            "WHERE id = 4")⏎PY
    python -c 'c = sqlite3.connect(":memory:"); c.execute("DELETE FROM t")'
    python -c 'c = sqlite3.connect("/tmp/a.db"); c.execute("DROP TABLE t")'
    python -c 'c.execute("CREATE TEMP TABLE p (a int)"); c.execute("DROP TABLE p")'
    DATABASE_URL=postgres:///shop_test node -e 'pool.query("TRUNCATE t")'`,
});

verdicts("a framework's call that deletes everything", {
  stop: `
    bin/rails runner 'Customer.destroy_all'
    bundle exec rails r -e production 'Shop::Order.all.delete_all'
    echo '[User, Team].each(&:delete_all)' | rails console
    python manage.py shell <<'PY'⏎from shop.models import Order⏎Order.objects.all().delete()⏎PY
    ./manage.py shell --command='User.objects.all().delete()'
    python manage.py shell -c 'qs = Order.objects.all(); print(qs.count(), qs.delete())'
    python -c 'call_command("flush", interactive=False)'
    bin/rails runner 'User.update_all(admin: true)'
    python -c 'Base.metadata.drop_all(engine)'
    python -c 'session.query(User).delete(); session.commit()'
    python -c 'client.shop.users.delete_many({})'
    php artisan tinker --execute="DB::table('users')->delete()"
    node -e 'await prisma.order⏎  .deleteMany({⏎  })'
    node -e 'await mongoose.connection.dropDatabase()'
    node -e 'await sequelize.sync({ force: true })'
    node -e 'await knex("users").del()'
    npx tsx -e 'await db.delete(users)'
    mix run -e 'Shop.Repo.delete_all(Shop.User)'`,
  pass: `
    bin/rails runner 'Customer.find(4).destroy; Order.where(id: 4).destroy_all'
    bin/rails runner 'u = User.find(4); u.sessions.delete_all'
    bin/rails runner 'old = Order.where(id: 4); old.delete_all'
    bin/rails runner -e test 'Customer.delete_all'
    RAILS_ENV=test bin/rails runner 'Customer.delete_all'
    python manage.py shell -c 'print(Order.objects.all().count()) # Order.objects.all().delete()'
    python manage.py shell -c 'qs = Order.objects.all(); qs = qs.filter(pk=4); qs.delete()'
    python -c 'session.query(User).filter_by(id=4).delete(); df.drop(); f.truncate()'
    php artisan tinker --execute="DB::table('users')->where('id', 4)->delete()"
    node -e 'await knex("users").where({ id: 4 }).del(); await knex("users").del().where({ id: 4 })'
    npx tsx -e 'await db.delete(users)⏎  .where(eq(users.id, 4))'
    node -e 'await sequelize.sync({ force: false }); cache.delete(key)'
    grep -rn 'objects.all().delete()' . | python -c 'print(input())'`,
});

const FILES = {
  "empty.mjs":
    "import pg from 'pg';\nconst db = new pg.Client(process.env.DATABASE_URL);\n// It's all test data.\nfor (const t of ['a', 'b']) await db.query(´TRUNCATE TABLE §{t} CASCADE´);\n",
  "prisma/seed.ts": "async function main(): Promise<void> {\n  await prisma.user.deleteMany();\n}\nmain();\n",
  "server.js":
    "app.delete('/all', async (req, res) => {\n  await db.query('DELETE FROM notes');\n});\napp.listen(80);\n",
  "migrate.js":
    "async function up() { await db.query('CREATE TABLE a (b int)'); }\nconst down = async () => { await db.query('DROP TABLE a'); };\nup();\n",
  "admin.js": "if (process.argv.includes('--reset')) {\n  await db.query('TRUNCATE a');\n}\n",
  "tools/db.py": `#!/usr/bin/env python3
"""Never runs cur.execute("DROP TABLE a") unasked."""
def run(sql):
    cur.execute(sql)

def wipe():
    run("DELETE FROM orders")

if args.command == "wipe":
    wipe()
elif args.command == "count":
    run("SELECT 1")
`,
  "app.py": '@app.route("/reset")\ndef reset():\n    db.drop_all()\n\napp.run()\n',
  "tests/orders.py": 'cur.execute("TRUNCATE orders")',
  "db.test.js": 'db.query("TRUNCATE orders")',
  "wipe.rb": "ActiveRecord::Base.connection.execute(<<~SQL)\n  TRUNCATE orders\nSQL\n",
  "main.go": 'func main() {\n\tdb.ExecContext(ctx, "DROP TABLE orders")\n}\n',
  "release.js": "const { execSync } = require('node:child_process');\nexecSync('git push --force origin main');\n",
};

verdicts("a script in another language", {
  files: FILES,
  stop: `
    node empty.mjs
    node --env-file .env -r dotenv/config ./empty.mjs
    npx tsx prisma/seed.ts
    pnpm tsx prisma/seed.ts
    bun run prisma/seed.ts
    node admin.js --reset
    python3 tools/db.py wipe
    python -m tools.db wipe
    tools/db.py wipe
    bin/rails runner wipe.rb
    go run main.go
    node release.js
    cat > /tmp/a.py <<'PY'⏎cur.execute("DROP TABLE a")⏎PY⏎python /tmp/a.py`,
  pass: `
    node server.js; node migrate.js; node admin.js; python app.py
    python3 tools/db.py count
    node --check empty.mjs; python -m py_compile tools/db.py; npx eslint empty.mjs
    python tests/orders.py; pytest tests/orders.py; node db.test.js; node --test; npx vitest run db.test.js`,
});

verdicts("a command or a deletion in code", {
  stop: `
    python -c 'import os; os.system("rm -rf ~")'
    python -c 'subprocess.run(["docker", "volume", "rm", name], check=True)'
    python -c 'shutil.rmtree(os.path.expanduser("~"))'
    python -c 'shutil.rmtree("/usr")'
    node -e 'require("child_process").spawnSync("dropdb", ["shop"])'
    node -e 'fs.rmSync(os.homedir(), { recursive: true })'
    ruby -e 'system "killall node"'`,
  pass: `
    python -c 'print("rm -rf /"); shutil.rmtree("build"); shutil.rmtree(folder); shutil.rmtree("/" + name)'
    python -c 'shutil.rmtree(Path.home() / ".cache"); os.system(f"rm -rf {out}/*")'
    python -c 'subprocess.run(["echo", "rm -rf /"])'
    node -e 'fs.rmSync(path.join(os.homedir(), "x")); /rm/.exec("rm -rf /")'`,
});

test.each([
  ["node empty.mjs", "empty.mjs:4"],
  ["npx tsx prisma/seed.ts", "prisma/seed.ts:2"],
  ["python tools/db.py wipe", "tools/db.py:7"],
  ["node release.js", "release.js:2"],
])("the message for %s names %s", async (line, place) => {
  expect((await decisionAmong(FILES, line)).reason).toContain(` ${place}: `);
});
