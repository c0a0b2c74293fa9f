import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { MAX_COMMAND_LENGTH } from "../../../src/command/read.ts";
import { applyFile } from "../../../src/config/apply.ts";
import { DEFAULT_CONFIG } from "../../../src/config/config.ts";
import { PACK_NAMES } from "../../../src/config/guard.ts";
import { CONDITIONS } from "../../../src/policy/guard/conditions.ts";
import { packRules } from "../../../src/policy/guard/packs.ts";
import { quote } from "../../../src/system/quote.ts";
import { decisionFor } from "../../support/policy.ts";
import { ROOT } from "../../support/sandbox.ts";

// Every line here is only text for the decision code. None is ever run.

const decideWith = (guard, line, request) => {
  const config = { ...DEFAULT_CONFIG, guard: { ...DEFAULT_CONFIG.guard, ...guard } };
  return decisionFor(line, { route: "none", canAsk: true, config, ...request });
};

async function askedBy(line, guard = { packs: PACK_NAMES }) {
  const { action, reason } = await decideWith(guard, line);
  return action === "pass" ? [] : [...reason.matchAll(/\((\w[\w-]*\.[\w-]+)\)/g)].map(([, id]) => id);
}

const RULES = Object.fromEntries(PACK_NAMES.map((name) => [name, packRules(name)]));

test("each condition belongs to a rule", () => {
  expect(Object.values(RULES).flatMap((rules) => rules.map(({ id }) => id))).toEqual(
    expect.arrayContaining(Object.keys(CONDITIONS)),
  );
});

describe.each(PACK_NAMES)("%s", (name) => {
  test("is a valid config file", () => {
    const text = fs.readFileSync(`${ROOT}/src/policy/guard/packs/${name}.toml`, "utf8");
    expect(applyFile(DEFAULT_CONFIG, { text, owner: "project" }).problems).toEqual([]);
  });

  test.each(RULES[name].map((rule) => [rule.id, rule]))("%s keeps to its examples", async (id, rule) => {
    expect([rule.safer, rule.examples[0], rule.counterExamples[0]]).not.toContain(undefined);
    for (const line of rule.examples) {
      expect.soft(await askedBy(line), line).toContain(id);
      expect.soft(await askedBy(`ssh -p 22 host ${quote(line)}`), `ssh: ${line}`).toContain(id);
      expect.soft(await askedBy(line, { packs: PACK_NAMES.filter((other) => other !== name) }), line).toEqual([]);
      expect.soft(await askedBy(`echo ${quote(line)}`), line).toEqual([]);
    }
    for (const line of rule.counterExamples) expect.soft(await askedBy(line), line).toEqual([]);
  });
});

test.each([
  "sudo -u postgres PGPASSWORD=x timeout 5 psql -c 'DROP TABLE t'",
  "su postgres -c \"psql -c 'DROP TABLE t'\"",
  "docker exec --detach -u postgres db psql -c 'DROP TABLE t'",
  "docker compose -f dev.yml exec -T db sh -c 'psql -U $POSTGRES_USER -c \"DROP TABLE t\"'",
  "docker run --rm --network host -e A=1 postgres:16 psql -c 'DROP TABLE t'",
  "kubectl -n shop exec -it db-0 -c postgres -- psql -c 'DROP TABLE t'",
  "echo 'DROP TABLE t' | docker exec -i db psql",
  "sshpass -p x ssh host docker exec -i db psql <<END\nDROP TABLE t;\nEND",
  "ssh host <<END\npsql -c 'DROP TABLE t'\nEND",
  "doppler run -c prod -- psql -c 'DROP TABLE t'",
  "aws-vault exec prod -- psql -c 'DROP TABLE t'",
  "ssh $HOST psql -d $DB -c \"'DROP TABLE t'\"",
  "runuser -u postgres -- mise exec -- psql -c 'DROP TABLE t'",
  "mysql <<END\nuse shop\nDROP TABLE t;\nEND",
  "sqlite3 app.db 'CREATE TRIGGER x AFTER INSERT ON a BEGIN SELECT 1; END; DROP TABLE t'",
  "rtk psql -c 'DROP TABLE t'",
  'for t in a b; do sql="DROP TABLE $t"; psql -c "$sql"; done',
  'psql -c "$(cat <<END\nDROP TABLE t\nEND\n)"',
  "{ echo 'DROP TABLE t;'; cat schema.sql; } | tee log | psql",
  "echo -e 'SELECT 1;\\nDROP TABLE t' | psql",
  "psql -c 'DO $$ BEGIN IF true THEN DROP TABLE t; END IF; END $$'",
  "psql -c 'DO $$ BEGIN NULL; END $$ LANGUAGE plpgsql; DROP TABLE t'",
  'psql -c "SELECT \'a\\\'; DROP/**/TABLE\\"t\\""',
  "psql -c 'BEGIN; DROP TABLE t; COMMIT; BEGIN; ROLLBACK'",
  "psql -c 'BEGIN; DROP TABLE t; SAVEPOINT a; ROLLBACK TO a; COMMIT'",
  "mysql -e 'BEGIN; DROP TABLE t; ROLLBACK'",
  "mysql -Bse '/*!40000 DROP TABLE t */'",
  "sqlite3 app.db <<END\n.mode csv\nDROP TABLE t;\nEND",
])("a statement is found in %s", async (line) => expect(await askedBy(line)).toEqual(["databases.drop"]));

test.each([
  "psql -c \"SELECT 'it''s; DROP TABLE t', E'\\\\'; DROP TABLE t'\"",
  "psql -c 'SELECT 1 AS \"x; DROP TABLE t\" /* ; DROP TABLE t */'",
  "psql -c 'CREATE FUNCTION f() RETURNS void AS $body$ SELECT 1; DELETE FROM t; $body$ LANGUAGE sql'",
  "psql -c 'DO $$ BEGIN UPDATE t SET a = CASE WHEN b THEN 1 ELSE 2 END WHERE c; END $$'",
  "mysql -e \"SELECT 'a\\\\'; DROP TABLE t' # ; DROP TABLE t\"",
  "psql -c 'SELECT 1' | grep 'DROP TABLE t'",
  "cat > reset.sh <<END\npsql -c 'DROP TABLE t'\nEND",
  "docker exec db grep -r 'DROP TABLE t' /migrations",
  "sqlite3 app.db 'CREATE TRIGGER x AFTER INSERT ON a BEGIN SELECT 1; UPDATE total SET n = n + 1; END'",
  "which dropdb; man dropdb; command -v dropdb",
])("none is in %s", async (line) => expect(await askedBy(line)).toEqual([]));

test("a question gives the reason and the safer way, and is a denial where nobody can be asked", async () => {
  const guard = { packs: ["git-remote", "git-remote"] };
  const { reason, rulings } = await decideWith(guard, "git push -f");
  expect(reason).toMatch(/^rtk \(git-remote\.force-push\): A force push .* Safer: .*use --force-with-lease\.$/);
  expect(rulings.filter(({ rule }) => rule === "git-remote.force-push")).toHaveLength(1);
  expect(await decideWith(guard, "git push -f", { canAsk: false })).toMatchObject({
    action: "deny",
    reason: expect.stringContaining("Ask the user"),
  });
});

test("one rule of a pack can be switched off", async () => {
  const guard = { packs: ["git-remote"], disabled: ["git-remote.force-push"] };
  expect(await askedBy("git push -f --mirror", guard)).toEqual(["git-remote.mirror-push"]);
});

test("a line too long to inspect is denied if it holds a rule's words", async () => {
  const padded = (line) => `echo ${"x".repeat(MAX_COMMAND_LENGTH)}; ${line}`;
  expect(await askedBy(padded("terraform destroy"))).toEqual(["guard.uninspectable"]);
  expect(await askedBy(padded("echo lazy groups deleted"))).toEqual([]);
});
