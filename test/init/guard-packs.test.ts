import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { guardPacksFile } from "../../init/guard-packs.ts";
import { PACK_NAMES } from "../../src/config/guard.ts";
import { sandbox } from "../support/sandbox.ts";

// The commands are only explained. None is run.

const CONFIG = "~/.config/rtk/config.toml";
const RULE = '[[guard.rules]]\nid = "a"\naction = "warn"\nmatch = ["a"]\nmessage = "A."\n';
const explain = (box, line, ...args) => box.rtk(["explain", ...args, line]).stdout;

test("init and doctor mention the packs, and init turns them on and off", () => {
  const box = sandbox();
  expect(box.rtk(["init", "--claude"]).stdout).toMatch(/^Guard packs: none\. .*rtk init --with guard-packs$/m);
  expect(box.rtk(["doctor"]).stdout).toMatch(/guard packs none\. .*rtk init --with guard-packs$/m);
  expect(explain(box, "terraform destroy")).not.toMatch(/^ask/);

  expect(box.rtk(["init", "--claude", "--with", "guard-packs"]).stdout).toContain(PACK_NAMES.join(", "));
  expect(JSON.parse(box.rtk(["doctor", "--json"]).stdout).guardPacks).toEqual(PACK_NAMES);
  expect(explain(box, "terraform destroy")).toMatch(
    /^ask: rtk \(cloud\.destroy\): .* Safer: .*\n +cloud\.destroy +terr/,
  );
  expect(explain(box, "terraform destroy", "--agent", "gemini")).toMatch(/^deny: .*\n.*Ask the user/);

  box.rtk(["init", "--uninstall", "--with", "guard-packs"]);
  expect([box.exists(CONFIG), box.exists("~/.claude/settings.json")]).toEqual([false, true]);
});

test("the last uninstall takes out the packs that init added, and no others", () => {
  const box = sandbox();
  const own = '[guard]\npacks = ["cloud"] # mine\n';
  box.write(CONFIG, own);
  box.rtk(["init", "--with", "guard-packs"]);
  box.rtk(["init", "--gemini", "--uninstall"]);
  expect(box.read(CONFIG)).toContain('"git-remote"] # mine');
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
  const file = guardPacksFile({});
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
  ["guard = { disable = [] }", /by hand/],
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

test("config lists the packs and their rules, and a misspelt pack leaves the others on", () => {
  const box = sandbox();
  box.write(CONFIG, '[guard]\npacks = ["cloud", "database"]\ndisable = ["cloud.delete-disk", "cloud.nothing"]\n');
  const { stdout, stderr, status } = box.rtk(["config"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`guard.packs.1: unknown pack "database". Choose from: ${PACK_NAMES.join(", ")}`);
  expect(stderr).toContain("no pack has the rule cloud.nothing");
  expect(stdout).toMatch(/pack databases: off\n# {3}databases\.drop: This.*pack cloud: on.*delete-disk \(disabled\)/s);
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
