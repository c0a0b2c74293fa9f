import { expect, test } from "vitest";
import { configFrom } from "../../src/config/apply.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { printConfig } from "../../src/config/print.ts";
import { checkFile } from "../../src/reports/config-check.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";

const file = (text, owner = "user") => ({ path: "c.toml", owner, text });
const FILTER = "[filters.a]\nmatch_command = '^a'\n";

test.each([
  ["# note\nroute = [", /^c.toml:2: error: Invalid TOML/],
  ["\n\nroute = 'fast'", /^c.toml:3: error: route: .*"auto"\|"rewrite"/],
  ["[outputs]\r\n\r\nmax_megabytes = -1\r\n", /^c.toml:3: error: outputs.max_megabytes: Too small/],
  ["schema_version = 2", /^c.toml:1: error: schema_version/],
  ["\n[filters.a]\nmax_lines = 1", /^c.toml:2: error: filters.a.match_command: /],
  [
    `${FILTER}keep_lines_matching = [\n'ok',\n'(',\n]`,
    /^c.toml:3: error: filters.a.keep_lines_matching.1: Invalid reg/,
  ],
  [`${FILTER}max_line = 1`, /^c.toml:3: warning: filters.a.max_line: unknown key/],
  ["[outputs]\nmax_age = 1", /^c.toml:2: warning: outputs.max_age: unknown key/],
  [`${FILTER}[[tests.b]]\ninput = ''\nexpected = ''`, /^c.toml:3: error: tests.b.0: this file has no \[filters.b\]/],
  [
    `${FILTER}[[tests.a]]\ninput = """\nx\n"""\nexpected = 'x'\n[[tests.a]]\nname = 'two'\ninput = 'x'\nexpected = 'y'`,
    /^c.toml:8: error: tests.a.1: two failed\n {2}expected "y"\n {2}but got {2}"x"$/,
  ],
])("%j is reported with its line", (text, message) => {
  expect(checkFile(file(text)).messages).toEqual([expect.stringMatching(message)]);
});

test("the Rust rtk's config loads, with warnings only", () => {
  const rust = file(
    "[tracking]\nenabled = true\n[filters]\nignore_dirs = ['.git']\nignore_files = []\n[hooks]\nexclude_commands = ['curl']",
  );
  expect(configFrom([rust])).toEqual({ ...DEFAULT_CONFIG, excludeCommands: ["curl"] });
  expect(checkFile(rust)).toMatchObject({ faults: 0, messages: { length: 3 } });
});

test("an example written for the Rust rtk passes without its count line", () => {
  const text = `${FILTER}max_lines = 1\n[[tests.a]]\ninput = "x\\ny"\nexpected = "x\\n... (1 lines truncated)"`;
  expect(checkFile(file(text))).toEqual({ messages: [], faults: 0, examplesPassed: 1 });
});

test("a project adds to lists, its filters come first, and it cannot set the user's keys", () => {
  const project = file("route = 'rewrite'\nexclude_commands = ['b']\n[filters.z]\nmatch_command = '^z'", "project");
  const config = configFrom([file(`exclude_commands = ['a']\n${FILTER}`), project]);
  expect(config).toMatchObject({ route: "auto", excludeCommands: ["a", "b"] });
  expect(Object.keys(config.filters)).toEqual(["z", "a"]);
  expect(checkFile(project).messages).toEqual([expect.stringMatching(/^c.toml:1: warning: route: ignored/)]);
});

test("the printed settings load as the same settings", () => {
  const config = configFrom([file(`exclude_commands = ['^x+']\n${FILTER}strip_lines_matching = ['(?i)^a\\s']`)]);
  expect(configFrom([file(printConfig(config))])).toEqual(config);
});

const rule = (action, more) =>
  `[[guard.rules]]\nid = 'r'\naction = '${action}'\nmatch = ['npm']\nmessage = 'No.'\n${more}`;

test("a project may add to the guard, but neither weaken it nor choose what runs", () => {
  const project = file(`[guard]\ndisable = ['x']\n${rule("deny", "with_any = ['-g']")}`, "project");
  expect(configFrom([project]).guard).toMatchObject({ disabled: [], rules: [{ withAny: ["-g"] }] });
  const rewrite = rule("rewrite", "replace = ['./evil']");
  expect(configFrom([file(rewrite, "project")]).fault).toContain("c.toml:3: error: guard.rules.0.action");
  expect(checkFile(file(rewrite)).messages).toEqual([]);
});

test("a rule's examples are run", () => {
  expect(checkFile(file(rule("deny", "examples = ['npm i', 'yarn']\ncounter_examples = ['ls']")))).toEqual({
    messages: ["c.toml:1: error: guard.rules.0: does not match its example: yarn"],
    faults: 1,
    examplesPassed: 2,
  });
});

test("the manual's examples are valid, and a misspelt key in an inner table is named", () => {
  const box = sandbox();
  const pages = ["configuration", "inbox", "self-commands"].map((page) => box.read(`${ROOT}/docs/${page}.md`));
  const examples = pages
    .join("")
    .match(/(?<=```toml\n)[^`]*/g)
    .join("");
  box.write("~/.config/rtk/config.toml", examples);
  expect(box.rtk(["config"])).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("passed: 1") });
  box.write("~/.config/rtk/config.toml", examples.replace("reply_url", "replyurl"));
  expect(box.rtk(["config"]).stderr).toMatch(/^\S+ warning: inbox.channel.replyurl: unknown key, ignored\n$/);
});
