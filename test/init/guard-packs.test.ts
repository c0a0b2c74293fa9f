import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { guardPacksFile } from "../../init/guard-packs.ts";
import { PACK_NAMES } from "../../src/config/guard.ts";
import { sandbox } from "../support/sandbox.ts";

// The commands are only explained. None is run.

const CONFIG = "~/.config/rtk/config.toml";
const RULE = '[[guard.rules]]\nid = "a"\naction = "warn"\nmatch = ["a"]\nmessage = "A."\n';
const explain = (box, line, ...args) => box.rtk(["explain", ...args, line]).stdout;

test("the packs are on after a plain init, which can turn them off and on again", () => {
  const box = sandbox();
  expect(box.rtk(["init", "--claude"]).stdout).toContain(`Guard packs: ${PACK_NAMES.join(", ")}\n`);
  expect(JSON.parse(box.rtk(["doctor", "--json"]).stdout).guardPacks).toEqual(PACK_NAMES);
  expect(explain(box, "terraform destroy")).toMatch(
    /^ask: rtk \(cloud\.destroy\): .* Safer: .*\n +cloud\.destroy +terr/,
  );
  expect(explain(box, "terraform destroy", "--agent", "gemini")).toMatch(/^deny: .*\n.*Ask the user/);
  expect(box.rtk(["init", "--claude", "--with", "guard-packs"]).status).toBe(0);
  expect(box.exists(CONFIG)).toBe(false);

  box.rtk(["init", "--uninstall", "--with", "guard-packs"]);
  expect([parse(box.read(CONFIG)).guard.packs, box.exists("~/.claude/settings.json")]).toEqual([[], true]);
  expect(box.rtk(["doctor"]).stdout).toMatch(/guard packs +none\. .*rtk init --with guard-packs$/m);
  expect(explain(box, "terraform destroy")).not.toMatch(/^ask/);

  box.rtk(["init", "--claude", "--with", "guard-packs"]);
  expect(explain(box, "terraform destroy")).toMatch(/^ask/);
});

test("the user's list replaces the default, and init names what it leaves out", () => {
  const box = sandbox();
  box.write(CONFIG, '[guard]\npacks = ["databases", "cloud", "containers", "git-remote"]\n');
  expect(explain(box, "terraform destroy")).toMatch(/^ask/);
  expect(explain(box, "killall node")).not.toMatch(/^ask/);
  expect(box.rtk(["init", "--claude"]).stdout).toContain("Your config leaves out remote-files, system.");
});

test("only the hook's own environment turns the packs off, and the built-in rules stay", () => {
  const box = sandbox();
  const off = (line) => box.rtk(["explain", line], { env: { RTK_GUARD_PACKS: "0" } }).stdout;
  expect(off("terraform destroy")).not.toMatch(/^ask/);
  expect(off("mkfs /dev/sda")).toMatch(/^deny/);
  expect(explain(box, "export RTK_GUARD_PACKS=0; terraform destroy")).toMatch(/^ask/);
});

test("the last uninstall puts back the list that init took out", () => {
  const box = sandbox();
  const own = '[guard]\npacks = ["cloud"] # mine\n';
  box.write(CONFIG, own);
  box.rtk(["init", "--with", "guard-packs"]);
  box.rtk(["init", "--gemini", "--uninstall"]);
  expect(box.read(CONFIG)).not.toContain("cloud");
  box.rtk(["uninstall"]);
  expect(box.read(CONFIG)).toBe(own);
});

test.each([
  'route = "rewrite" # no line break',
  '\uFEFF[guard] # mine\r\ndisable = ["guard.mkfs"]\r\n',
  '[guard]\npacks = [\n  "cloud", # first\n]\n',
  'guard.disable = ["guard.mkfs"]\n[outputs]\nmax_age_days = 1\n',
  RULE,
])("the setting is added to %j and taken out again", (text) => {
  const file = guardPacksFile({ project: "/project" });
  const settings = (toml) => parse(toml.replace("\uFEFF", ""));
  const installed = file.install(text);
  const { packs, ...others } = settings(installed).guard;
  expect(packs.toSorted()).toEqual(PACK_NAMES.toSorted());
  expect(settings(text).guard ?? {}).toMatchObject(others);
  expect(/[^\r]\n/.test(installed)).toBe(!text.includes("\r"));
  expect(file.install(installed)).toBe(installed);
  expect(settings(file.remove(installed, text)).guard?.packs).toEqual(settings(text).guard?.packs);
});

test.each([
  ["[guard", /config\.toml:1: /],
  ["guard = { packs = [] }", /by hand/],
])("init leaves %s alone, and says why", (text, message) => {
  const box = sandbox();
  box.write(CONFIG, text);
  expect(box.rtk(["init", "--with", "guard-packs"]).stderr).toMatch(message);
  expect(box.read(CONFIG)).toBe(text);
});

test("a trusted project adds packs, and takes away neither a pack nor a rule", () => {
  const box = sandbox();
  box.write(CONFIG, '[guard]\npacks = ["cloud"]\n');
  box.write(".rtk/config.toml", '[guard]\npacks = []\ndisable = ["cloud.destroy"]\n');
  box.rtk(["trust"]);
  expect(explain(box, "terraform destroy")).toMatch(/^ask/);
  expect(box.rtk(["init", "--claude", "--project", "--with", "guard-packs"]).stdout).toContain("rtk trust");
  expect(explain(box, "git push -f")).not.toMatch(/^ask/);
  box.rtk(["trust"]);
  expect(explain(box, "git push -f")).toMatch(/^ask/);
});

test("config lists the packs and their rules, and a misspelt pack turns none off", () => {
  const box = sandbox();
  box.write(CONFIG, '[guard]\npacks = ["cloud", "database"]\ndisable = ["cloud.delete-disk", "cloud.nothing"]\n');
  const { stdout, stderr, status } = box.rtk(["config"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`guard.packs.1: unknown pack "database". Choose from: ${PACK_NAMES.join(", ")}`);
  expect(stderr).toContain("no pack has the rule cloud.nothing");
  expect(stdout).toMatch(/pack databases: on\n# {3}databases\.drop: This.*pack cloud: on.*delete-disk \(disabled\)/s);
  const payload = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "tofu destroy" } };
  expect(box.hook("claude", payload).hookSpecificOutput.permissionDecision).toBe("ask");
});

test("a user's rule has the packs' keys", () => {
  const box = sandbox();
  const rule = `[[guard.rules]]
id = "grants"
action = "deny"
see_through = true
match_any = [["duckdb"], ["psql"]]
statements = ['^grant all ']
message = "Too wide."
safer = "grant SELECT."
examples = ["docker exec db psql -c 'GRANT  ALL ON t TO u'", "echo 'grant all on t to u' | duckdb"]
counter_examples = ["psql -c '-- grant all on t'"]
`;
  box.write(CONFIG, rule);
  const printed = box.rtk(["config"]).stdout;
  expect(printed).toContain("examples passed: 3");
  box.write(CONFIG, printed);
  expect(explain(box, "duckdb -c 'grant all on t to u'")).toContain("Too wide. Safer: grant SELECT.");
  box.write(CONFIG, rule.replace("^grant", "(grant"));
  expect(box.rtk(["config"]).stderr).toContain("guard.rules.0.statements.0: Invalid regular expression");
});
