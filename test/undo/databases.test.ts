import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import readline from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { begin } from "../support/backups.ts";
import { call, ends, expectTakenBack, newestId, project, script, userRuns } from "../support/losses.ts";
import { has } from "../support/sandbox.ts";

describe.runIf(has("sqlite3") && has("python3"))("a SQLite database", () => {
  const withRows = (mode, options = {}) =>
    project(
      `repository .; ignore 'dev.db*'; sqlite3 dev.db 'pragma journal_mode=${mode}; create table users(id integer primary key, name);
      insert into users select value, randomblob(400) from generate_series(1, 300)'`,
      options,
    );
  const query = (box, sql, file = "dev.db") => box.bash(`sqlite3 -cmd '.timeout 9000' ${file} '${sql}'`).stdout;
  const checked = (box, file) => query(box, "pragma integrity_check; select count(*) from users", file);
  /** As a development server that was killed leaves it: the newest rows are only in the -wal file. */
  const UNCHECKPOINTED = `sqlite3 dev.db '.dbconfig no_ckpt_on_close on' 'insert into users(name) select name from users limit 20'`;
  const DELETE = "sqlite3 -cmd '.timeout 9000' dev.db 'delete from users'";

  /** A Python program that has the database open as `db`. It is ready once it prints, and stops when its stdin ends. */
  async function server(box, program) {
    const start = "import select, sqlite3, sys, time\ndb = sqlite3.connect('dev.db', isolation_level=None, timeout=";
    const child = box.start("python3", ["-uc", `${start}${program}`]);
    const closed = once(child, "close");
    let said = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (said += data));
    const stop = async () => {
      child.stdin.end();
      return { status: (await closed)[0], said };
    };
    onTestFinished(stop);
    await Promise.race([once(readline.createInterface(child.stdout), "line"), closed]);
    return { pid: child.pid, stop };
  }
  const IDLE = "5)\nprint(db.execute('select count(*) from users').fetchall())\nsys.stdin.read()";
  /** Moves money between two rows, far apart in the file. With no time-out, any lock of another's is an error. */
  const BUSY = `0)
db.executescript('''pragma synchronous=off; pragma wal_autocheckpoint=20; create table accounts(id integer primary key, cents, pad);
  with recursive n(i) as (select 1 union all select i + 1 from n where i < 900) insert into accounts select i, 0, randomblob(2000) from n''')
print('ready')
while not select.select([sys.stdin], [], [], 0.002)[0]:
  db.executescript('begin; update accounts set cents = cents + 1 where id = 1; update accounts set cents = cents - 1 where id = 900; commit')`;

  test.each([
    ["delete", DELETE],
    ["wal", DELETE],
    ["wal", "rm dev.db*; sqlite3 dev.db 'pragma journal_mode=wal; create table users(id)'"],
    ["wal", "sqlite3 dev.db '.dbconfig no_ckpt_on_close on' 'delete from users'"],
    ["persist", "sqlite3 dev.db 'pragma journal_mode=persist; drop table users; vacuum'"],
  ])("comes back whole (%s): %s", (mode, lines) => {
    const box = withRows(mode);
    script(box, lines);
    ends(0, box, "undo");
    expect(checked(box)).toBe("ok\n300\n");
  });

  test.each([
    ["a script", (box) => script(box, "sqlite3 dev.db 'delete from users; vacuum'")],
    ["a deletion by name", (box) => call(box, "rm dev.db dev.db-wal dev.db-shm")],
    ["the deletion of its -wal alone", (box) => call(box, "rm dev.db-wal")],
  ])("has the rows that were only in its -wal, after %s", (_, act) => {
    const box = withRows("wal");
    userRuns(box, UNCHECKPOINTED);
    act(box);
    ends(0, box, "undo");
    expect(checked(box)).toBe("ok\n320\n");
  });

  test("comes back whole when only its file is asked for, and a redo brings the newer -wal's rows", () => {
    const box = withRows("wal");
    script(box, "sqlite3 dev.db '.dbconfig no_ckpt_on_close on' 'delete from users where id > 7'");
    ends(0, box, "undo", "--file", "dev.db");
    expect(box.bash("cp dev.db* ~").status).toBe(0);
    expect(checked(box, "~/dev.db")).toBe("ok\n300\n");
    ends(0, box, "redo", "--file", "dev.db");
    expect(checked(box)).toBe("ok\n7\n");
  });

  test("with the journal of a writer that was killed comes back as last committed", () => {
    const box = withRows("delete");
    box.bash("sqlite3 dev.db 'pragma cache_size=1; begin; delete from users' '.shell kill -9 $PPID'");
    expect(box.exists("dev.db-journal")).toBe(true);
    script(box, "rm dev.db*");
    ends(0, box, "undo");
    expect(checked(box)).toBe("ok\n300\n");
  });

  test("past the size limit gets no old -wal, and the rest comes back", () => {
    const box = withRows("wal", { settings: { max_file_megabytes: 0.05 } });
    userRuns(box, UNCHECKPOINTED);
    script(box, "sqlite3 dev.db 'delete from users where id % 2 = 0; vacuum'; echo bad > app.js");
    expect(ends(1, box, "undo")).toContain("dev.db");
    expect([checked(box), box.read("app.js").length]).toEqual(["ok\n160\n", 111]);
  });

  test("with newer rows is never merged as text, nor overwritten", () => {
    const box = withRows("wal");
    script(box, DELETE);
    const id = newestId(box);
    userRuns(box, `sqlite3 dev.db '.dbconfig no_ckpt_on_close on' 'insert into users values (1, 1)'`);
    expect(ends(1, box, "undo", id)).toContain("dev.db");
    ends(1, box, "undo", id, "--markers");
    expect(checked(box)).toBe("ok\n1\n");
  });

  test.each(["wal", "delete"])("that a server has open is left, until it has stopped (%s)", async (mode) => {
    const box = withRows(mode);
    const { pid, stop } = await server(box, IDLE);
    script(box, `${DELETE}; echo bad > app.js`);
    expect(ends(1, box, "undo")).toMatch(new RegExp(`dev\\.db.*python.*${pid}|dev\\.db.*${pid}.*python`, "s"));
    expect([checked(box), box.read("app.js").length]).toEqual(["ok\n0\n", 111]);
    ends(1, box, "undo", "--force");
    expect(checked(box)).toBe("ok\n0\n");
    expect(await stop()).toMatchObject({ status: 0 });
    ends(0, box, "undo");
    expect(checked(box)).toBe("ok\n300\n");
  });

  test.each(["wal", "delete"])("is saved whole while a server writes, which sees no error (%s)", async (mode) => {
    const box = withRows(mode);
    const { stop } = await server(box, BUSY);
    for (const n of [1, 2, 3]) script(box, `echo ${n} >> app.js`);
    const end = begin(box, { tool_input: { command: "npm run reset" } });
    expect(await stop()).toEqual({ status: 0, said: "ready\n" });
    userRuns(box, "rm dev.db*");
    end();
    ends(0, box, "undo");
    expect(checked(box) + query(box, "select sum(cents), max(cents) > 0 from accounts")).toBe("ok\n300\n0|1\n");
  });
});

test("another engine's database is not replaced under a process either", () => {
  const box = project("repository .; echo old > shop.duckdb");
  script(box, "echo new > shop.duckdb");
  const file = fs.openSync(box.path("shop.duckdb"), "r+");
  onTestFinished(() => fs.closeSync(file));
  expect(ends(1, box, "undo")).toContain(`${process.pid}`);
  expect(box.read("shop.duckdb")).toBe("new\n");
});

const POSTGRES = spawnSync("sh", ["-c", "ls -d /usr/lib/postgresql/*/bin | tail -1"], {
  encoding: "utf8",
}).stdout.trim();

describe("a server's data folder", () => {
  const FOLDER = "ignore pg/; mkdir -p pg/base pg/global; echo 16 > pg/PG_VERSION; random 1K pg/global/pg_control";

  test("comes back as a whole", () => {
    const box = project(`repository .; ${FOLDER}; random 20K pg/base/1`);
    expectTakenBack(box, () => script(box, "random 1K pg/global/pg_control; rm pg/base/1; random 1K pg/base/2"));
  });

  test("is left as a whole if one of its files was not saved", () => {
    const box = project(`repository .; ${FOLDER}; random 20K pg/base/1`, { settings: { max_file_megabytes: 0.01 } });
    script(box, "echo new | tee pg/global/pg_control pg/base/1 pg/base/2 app.js");
    expect(ends(1, box, "undo")).toContain("pg");
    expect(box.bash("cat pg/global/pg_control pg/base/*; wc -l < app.js").stdout).toBe("new\nnew\nnew\n40\n");
  });

  test("is not mixed with what the server wrote later", () => {
    const box = project(`repository .; ${FOLDER}; echo old | tee pg/base/1 pg/base/2`);
    script(box, "echo step > pg/base/1");
    const id = newestId(box);
    userRuns(box, "echo later > pg/base/2");
    ends(1, box, "undo", id);
    expect(box.bash("cat pg/base/*").stdout).toBe("step\nlater\n");
    ends(0, box, "undo", id, "--force");
    expect(box.bash("cat pg/base/*").stdout).toBe("old\nold\n");
  });

  test.runIf(POSTGRES)("of a real PostgreSQL is left while it runs, and has its rows once it has stopped", () => {
    // PostgreSQL refuses to run as root. It listens only on a socket in the sandbox.
    const pg = (line) => `unshare --map-user=65534 --map-group=65534 ${POSTGRES}/${line}`;
    const sql = (text) => pg(`psql -h ~ -Atc '${text}' postgres`);
    const START = pg(`pg_ctl -sw -D pg -l ~/log -o "-k $HOME -h '' -F" start`);
    const STOP = pg("pg_ctl -sw -D pg stop");
    const box = project(`repository .; ignore pg/; ${pg("initdb -N --wal-segsize=1 pg")}`);
    onTestFinished(() => fs.existsSync(box.path("pg/postmaster.pid")) && void box.bash(STOP));
    userRuns(box, `${START}; ${sql("create table users as select generate_series(1, 300)")}; ${STOP}`);
    script(box, `${START}; ${sql("drop table users")}; echo bad > app.js`);
    expect(ends(1, box, "undo")).toContain("postgres");
    expect(box.read("app.js")).not.toBe("bad\n");
    userRuns(box, STOP);
    ends(0, box, "undo", "--force");
    expect(userRuns(box, `${START}; ${sql("select count(*) from users")}; ${STOP}`)).toBe("300\n");
  });
});
