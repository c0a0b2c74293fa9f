import fs from "node:fs";
import path from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { codexTrust } from "../../init/codex-trust.ts";
import { TYPED_INSTRUCTIONS } from "../../init/core/text-files.ts";
import { installerOf } from "../../init/installers.ts";
import { AGENTS } from "../../protocols/agents.ts";
import { trustRecords } from "../support/codex-trust.ts";
import { RTK, sandbox } from "../support/sandbox.ts";

const installers = await Promise.all([...AGENTS.keys()].map(async (name) => [name, await installerOf(name)]));
const tree = (box, folder) =>
  box.bash(`cd ${folder} && find . -path ./.local -prune -o -type f -exec cksum {} + -o -print | sort`).stdout;
const init = (box, agent, ...flags) => box.rtk(["init", "--agent", agent, ...flags]);

describe.each(installers)("%s", (agent, installer) => {
  test.each([
    { flags: [], used: "~", spared: "." },
    { flags: ["--project"], used: ".", spared: "~" },
  ])("an install in $used writes only there, once, and leaves no trace", ({ flags, used, spared }) => {
    const box = sandbox();
    const empty = tree(box, used);
    expect(init(box, agent, ...flags, "--dry-run").stdout).toMatch(/^\+.*rtk/m);
    expect(init(box, agent, ...flags, "--no-patch").stdout.includes(RTK)).toBe(used === "~");
    expect(tree(box, used)).toBe(empty);

    expect(init(box, agent, ...flags).status).toBe(0);
    const once = tree(box, used);
    expect([once === empty, tree(box, spared)]).toEqual([false, empty]);
    expect(init(box, agent, ...flags).stdout).toContain("already");
    expect(tree(box, used)).toBe(once);
    expect(init(box, agent, ...flags, "--show").stdout).not.toMatch(/not installed|out of date/);

    init(box, agent, ...flags, "--uninstall");
    expect(tree(box, used)).toBe(empty);
    expect(init(box, agent, ...flags, "--show").stdout).toContain("not installed");
  });

  test.runIf(installer.probe)("the registered command copes with an odd path, and fails open", () => {
    const box = sandbox();
    const rtk = box.path("it's my bin/rtk");
    box.bash(`mkdir "it's my bin" && ln -s ${RTK} "${rtk}"`);
    const { command, payload, expected } = installer.probe;
    const hook = () => box.run("sh", ["-c", command({ rtk })], { input: JSON.stringify(payload) });
    expect(hook().output.join("")).toContain(expected);
    box.bash(`rm "${rtk}"`);
    expect(hook()).toMatchObject({ status: 0, stdout: agent === "cursor" ? "{}\n" : "", stderr: "" });
  });
});

describe.each([
  ["codex", "~/.codex/hooks.json", '{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"dusk"}]}]}}'],
  ["codex", "~/.codex/AGENTS.md", "\uFEFF# Mine\r\n\r\nWork at dusk.\r\n"],
  ["codex", "~/.codex/AGENTS.override.md", "Work at dusk.\n"],
  ["qwen", "~/.qwen/settings.json", '\uFEFF// mine\n{\n\t"ui": { "theme": "dusk" } // why\n}'],
  ["cursor", "~/.cursor/hooks.json", '{\r\n  "version": 1,\r\n  "hooks": {"preToolUse": [{"command": "dusk"}]}\r\n}'],
  ["aider", "~/.aider.conf.yml", "# mine\r\ncode-theme:   dusk\r\ntest-cmd: 'pytest -q' # quick\r\n"],
])("%s: the user's %s", (agent, file, original) => {
  test.each(["dusk", "dawn"])("comes back byte for byte, now saying %s", (word) => {
    const box = sandbox();
    box.write(file, original, 0o640);
    expect(init(box, agent).status).toBe(0);
    const text = box.read(file);
    expect(text).toMatch(/dusk[\s\S]*rtk/);
    expect(/[^\r]\n/.test(text)).toBe(/[^\r]\n/.test(original));
    box.write(file, text.replace("dusk", word));
    init(box, agent, "--uninstall");
    expect([box.read(file), fs.statSync(box.path(file)).mode & 0o777]).toEqual([original.replace("dusk", word), 0o640]);
  });
});

test.each([
  ["codex", "~/.codex/hooks.json", "{\n// note\n}", ":2: a comment"],
  ["codex", "~/.codex/AGENTS.md", "a\n<!-- rtk:begin -->\nmine\n", ":2: <!-- rtk:begin --> and"],
  ["cursor", "~/.cursor/hooks.json", '{"hooks":{}}', ':1: it needs "version": 1'],
  ["cursor", "~/.cursor/hooks.json", '{"version":1,"hooks":{"preToolUse":[\n"x"]}}', ":2: each entry"],
  ["aider", "~/.aider.conf.yml", "a: 1\nb: c: d\n", ":2: invalid YAML"],
  ["aider", "~/.aider.conf.yml", "- a\n", ":1: it must hold"],
])("%s: an unusable %s is named, and nothing is written (%#)", (agent, file, text, problem) => {
  const box = sandbox();
  box.write(file, text);
  const before = tree(box, "~");
  expect(init(box, agent)).toMatchObject({ status: 1, stderr: expect.stringContaining(box.path(file) + problem) });
  expect(tree(box, "~")).toBe(before);
});

test.each([
  ["codex", "CODEX_HOME", "hooks.json"],
  ["opencode", "XDG_CONFIG_HOME", "opencode/plugins/rtk.ts"],
  ["copilot", "COPILOT_HOME", "hooks/rtk.json"],
  ["qwen", "QWEN_HOME", "settings.json"],
])("%s: %s chooses the folder", (agent, variable, file) => {
  const box = sandbox();
  box.rtk(["init", "--agent", agent], { env: { [variable]: box.path("elsewhere") } });
  expect(box.exists(path.join("elsewhere", file))).toBe(true);
});

test("a plain init names the other agents that it finds, and touches none of them", () => {
  const box = sandbox();
  box.tool("codex", "exit 1");
  box.write("~/.qwen/settings.json", "{}");
  const { stdout } = box.rtk(["init"]);
  for (const agent of ["codex", "qwen"]) expect(stdout).toContain(`rtk init --agent ${agent}`);
  expect([box.exists("~/.codex"), box.read("~/.qwen/settings.json")]).toEqual([false, "{}"]);
  expect(init(box, "qwen").stdout).toContain("no automatic rewrite");
  expect(box.rtk(["init"]).stdout).not.toContain("--agent qwen");
  expect(box.rtk(["init", "--uninstall"]).stdout).toContain("rtk init --agent qwen --uninstall");
});

test.each([
  ["codex", "claude", /^Mine\.\n@RTK\.md\n$/],
  ["claude", "codex", /^Mine\.\n<!-- rtk:begin[^@]*$/],
])("in one linked file, removing %s leaves the part for %s", (first, second, left) => {
  const box = sandbox();
  box.bash("echo Mine. > AGENTS.md && ln -s AGENTS.md CLAUDE.md");
  for (const agent of [first, second]) init(box, agent, "--project");
  init(box, first, "--project", "--uninstall");
  expect(box.read("AGENTS.md")).toMatch(left);
  init(box, second, "--project", "--uninstall");
  expect([box.read("AGENTS.md"), fs.readdirSync(box.cwd).sort()]).toEqual(["Mine.\n", ["AGENTS.md", "CLAUDE.md"]]);
});

test("the instructions to type rtk are short", () => {
  expect(countTokens(TYPED_INSTRUCTIONS)).toBeLessThanOrEqual(100);
});

test("Codex's trust is reported, never granted", () => {
  const box = sandbox();
  expect(init(box, "codex").stdout).toContain("until you trust it");
  expect(box.exists("~/.codex/config.toml")).toBe(false);

  const [file, hooks] = [box.path("~/.codex/hooks.json"), box.read("~/.codex/hooks.json")];
  const trusted = trustRecords(box);
  expect(codexTrust([file], hooks, trusted)).toBe("trusted");
  expect(codexTrust([file], hooks.replace("|| true", "|| :"), trusted)).toBe("changed");
  expect(codexTrust([file], hooks, `${trusted}enabled = false`)).toBe("disabled");
  expect(codexTrust(["/other/hooks.json"], hooks, trusted)).toBe("untrusted");
  expect(codexTrust([file], undefined, trusted)).toBe("absent");
  box.write("~/.codex/config.toml", trusted);
  expect(init(box, "codex", "--show").stdout).not.toContain("trust");
});
