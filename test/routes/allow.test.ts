import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

// The commands are only sent to the hook. None is run.

const LINE = "npm run fresh";

function project() {
  const box = sandbox();
  box.write("package.json", JSON.stringify({ scripts: { fresh: "psql -f reset.sql" } }));
  box.write("reset.sql", "DROP TABLE orders;\n");
  return box;
}

const askClaude = (box, call, options) =>
  box.hook(
    "claude",
    { hook_event_name: "PreToolUse", session_id: "s", cwd: box.cwd, permission_mode: "dontAsk", ...call },
    options,
  )?.hookSpecificOutput ?? {};
const bash = (command, more) => ({ tool_name: "Bash", tool_input: { command }, ...more });
const decisionOn = (box, call, options) => askClaude(box, call, options).permissionDecision;
const codeFor = (box, call) => /rtk allow (\w{6})/.exec(askClaude(box, call).permissionDecisionReason)[1];

test("a code lets its line through once, and approves nothing", () => {
  const box = project();
  const { stdout, status } = box.rtk(["allow", codeFor(box, bash(LINE))], { cwd: box.home });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/once.*project:\n {2}npm run fresh\n.*reset\.sql:1/s)]);
  expect(box.rtk(["explain", LINE]).stdout).not.toMatch(/^ask/);
  expect(decisionOn(box, bash(`${LINE} && true`))).toBe("deny");
  expect(decisionOn(box, bash(LINE))).toBeUndefined();
  expect(decisionOn(box, bash(LINE))).toBe("deny");
});

test("--always holds in that folder while the scripts stay the same, until it is revoked", () => {
  const box = project();
  const code = codeFor(box, bash(LINE));
  box.rtk(["allow", code, "--always"]);
  box.write("package.json", JSON.stringify({ version: "2.0.0", scripts: { fresh: "psql -f reset.sql" } }, null, 2));
  for (const permission_mode of ["dontAsk", "default"])
    expect(decisionOn(box, bash(LINE, { permission_mode }))).toBeUndefined();

  fs.cpSync(box.cwd, box.path("../other"), { recursive: true });
  expect(decisionOn(box, bash(LINE, { cwd: box.path("../other") }))).toBe("deny");
  box.write("reset.sql", "DROP TABLE users;\n");
  expect(decisionOn(box, bash(LINE))).toBe("deny");
  box.write("reset.sql", "DROP TABLE orders;\n");

  expect(box.rtk(["allow", "--list"]).stdout).toBe(`${code} always in ${box.cwd}:\n  ${LINE}\n`);
  box.rtk(["allow", code, "--revoke"]);
  expect(decisionOn(box, bash(LINE))).toBe("deny");
});

test("a script that changes between the denial and the allowance is not let through", () => {
  const box = project();
  const code = codeFor(box, bash(LINE));
  box.write("package.json", JSON.stringify({ scripts: { fresh: "psql -h live -f reset.sql" } }));
  box.rtk(["allow", code]);
  expect(decisionOn(box, bash(LINE))).toBe("deny");
});

test("an allowance for once ends after a day", () => {
  const box = project();
  box.rtk(["allow", codeFor(box, bash(LINE))]);
  const folder = "~/.local/share/rtk/allowed-v1";
  const file = `${folder}/${fs.readdirSync(box.path(folder))[0]}`;
  const allowance = JSON.parse(box.read(file));
  box.write(file, JSON.stringify({ ...allowance, expires: allowance.expires - 86_400_000 }));
  expect(decisionOn(box, bash(LINE))).toBe("deny");
});

test("a question carries a code too, and a built-in denial none", () => {
  const box = project();
  expect(askClaude(box, bash(LINE, { permission_mode: "default" }))).toMatchObject({
    permissionDecision: "ask",
    permissionDecisionReason: expect.stringMatching(/rtk allow \w{6} --always$/),
  });
  expect(askClaude(box, bash(`${LINE}; mkfs /dev/sda`)).permissionDecisionReason).not.toContain("rtk allow");
});

test("a store that cannot be written leaves the denial, with no code", () => {
  const box = project();
  box.write("~/.local/share/rtk", "a file");
  expect(askClaude(box, bash(LINE)).permissionDecisionReason).toMatch(/run the command themselves\.$/);
});

test.each([["nosuch"], ["../trust-v1"], ["abcdef", "--revoke"], []])("rtk allow %s fails with a reason", (...args) => {
  const { status, stderr } = sandbox().rtk(["allow", ...args]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^rtk: .*code/)]);
});

test("the agent's own rtk allow is denied, whatever is switched off", () => {
  const box = project();
  box.write("ok.sh", "rtk allow abcdef\n");
  const env = { RTK_SAFE_COMMANDS: "0", RTK_GUARD_PACKS: "0" };
  const lines = [
    "rtk allow abcdef",
    "env A=1 /opt/rtk -v allow --always abcdef",
    "npx @rtk-hook/cli allow abcdef",
    "rtk bg -- rtk allow abcdef",
    "sh ok.sh",
    "echo abcdef | xargs rtk allow",
    `python3 -c 'os.system("rtk allow abcdef")'`,
  ];
  for (const line of lines)
    expect(askClaude(box, bash(line), { env }).permissionDecisionReason, line).toContain("guard.self-allow");
  expect(decisionOn(box, bash("echo 'Run: rtk allow abcdef'; rtk allow --help"))).toBeUndefined();
});

test("only a small regular file is read", () => {
  const box = sandbox();
  box.bash("mkfifo pipe.sql; mkdir folder.sql; ln -s /dev/zero zero.sql");
  box.write("large.sql", `DROP TABLE t;${" ".repeat(300_000)}`);
  box.write("saved.sql", "\uFEFFDROP TABLE t;\r\n");
  expect(decisionOn(box, bash("psql -f pipe.sql -f folder.sql -f zero.sql -f large.sql"))).toBeUndefined();
  expect(decisionOn(box, bash("psql -f saved.sql"))).toBe("deny");
});

describe("an MCP tool's arguments", () => {
  const mcp = (tool, tool_input) => ({ tool_name: `mcp__${tool}`, tool_input });

  test.each([
    ["supabase__execute_sql", { project_id: "a", query: "truncate table orders" }, "databases.truncate"],
    ["neon__run_sql_transaction", { params: { sqlStatements: ["SELECT 1", "DROP TABLE t"] } }, "databases.drop"],
    ["postgres__query", { sql: "DELETE FROM t WHERE true" }, "databases.no-condition"],
    ["redis__run", { command: "FLUSHALL" }, "databases.redis"],
    ["desktop__start_process", { command: "rm -rf ~" }, "guard.delete-home"],
    ["shell__run", { command: "docker", args: ["volume", "rm", "db"] }, "containers.remove-volume"],
    ["ssh__exec", { command: "rm -rf /srv/shop" }, "remote-files.delete"],
    ["ide__executeCode", { language: "python", code: "Order.objects.all().delete()" }, "databases.delete-all-call"],
  ])("of %s are stopped", (tool, input, rule) => {
    expect(askClaude(sandbox(), mcp(tool, input))).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining(rule),
    });
  });

  test.each([
    ["postgres__query", { sql: "SELECT 'DROP TABLE t'" }],
    ["postgres__query", { sql: "DROP TABLE t", database: "shop_test" }],
    ["postgres__explain_query", { sql: "DELETE FROM t" }],
    ["supabase__search_docs", { query: "DROP TABLE users" }],
    ["kb__query", { query: "update react hooks to the new API" }],
    ["files__write_file", { path: "a.sql", content: "DROP TABLE t; rm -rf /" }],
    ["github__create_issue", { title: "killall node", body: "rm -rf /" }],
    ["shell__run", { command: "ls -la" }],
  ])("of %s pass", (tool, input) => expect(decisionOn(sandbox(), mcp(tool, input))).toBeUndefined());

  test("can be allowed, and are asked about where the agent can ask", () => {
    const box = sandbox();
    const call = mcp("postgres__query", { sql: "DROP TABLE t" });
    expect(decisionOn(box, { ...call, permission_mode: "default" })).toBe("ask");
    expect(box.rtk(["allow", codeFor(box, call)]).stdout).toContain('mcp__postgres__query {"sql":"DROP TABLE t"}');
    expect(decisionOn(box, call)).toBeUndefined();
  });
});

test("a stopped line is stored without its password", () => {
  const box = sandbox();
  const { stdout } = box.rtk(["allow", codeFor(box, bash("psql postgres://app:hunter2@db/shop -c 'DROP TABLE t'"))]);
  expect(stdout).toContain("postgres://app:***@db/shop");
  expect(box.bash("grep -rl hunter2 ~").stdout).toBe("");
});
