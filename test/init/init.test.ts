import fs from "node:fs";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { claude } from "../../init/claude.ts";
import { RTK, sandbox } from "../support/sandbox.ts";

const CLAUDE = "~/.claude/settings.json";
const GEMINI = "~/.gemini/settings.json";
const tree = (box) =>
  box.bash("cd ~ && find . -path ./.local -prune -o -type f -exec cksum {} + -o -print | sort").stdout;
const commandsIn = (box, file, event) =>
  parse(box.read(file)).hooks[event].flatMap((group) => group.hooks.map((hook) => hook.command));

test.each([
  [[], [true, true]],
  [["--claude"], [true, false]],
  [
    ["--gemini", "-g", "--auto-patch"],
    [false, true],
  ],
  [
    ["--claude", "--gemini"],
    [true, true],
  ],
])("init %j sets up the agents named", (flags, expected) => {
  const box = sandbox();
  expect(box.rtk(["init", ...flags]).status).toBe(0);
  expect([CLAUDE, GEMINI].map(box.exists)).toEqual(expected);
});

test("it writes short instructions, approves only its own two commands, and leaves nothing behind", () => {
  const box = sandbox();
  const empty = tree(box);
  box.rtk(["init"]);
  expect(countTokens(box.read("~/.claude/RTK.md"))).toBeLessThanOrEqual(100);
  expect([box.read("~/.claude/CLAUDE.md"), box.read("~/.gemini/GEMINI.md")]).toEqual(["@RTK.md\n", "@RTK.md\n"]);
  expect(parse(box.read(CLAUDE)).permissions).toEqual({ allow: ["Bash(rtk recall:*)"] });
  expect(box.rtk(["init", "--show"]).stdout).not.toContain("not installed");
  box.rtk(["init", "--uninstall"]);
  expect(tree(box)).toBe(empty);
  expect(box.rtk(["init", "--show"]).stdout).toContain("settings.json: not installed");
});

describe.each([
  ["one line", CLAUDE, '{"theme":"dusk"}'],
  [
    "tabs and CRLF",
    CLAUDE,
    '{\r\n\t"theme": "dusk",\r\n\t"permissions": {\r\n\t\t"allow": ["Bash(ls)"]\r\n\t}\r\n}\r\n',
  ],
  [
    "a BOM and empty containers",
    CLAUDE,
    '\uFEFF{\n    "theme": "dusk",\n    "hooks": {},\n    "permissions": { "allow": [] }\n}',
  ],
  [
    "other hooks",
    CLAUDE,
    '{\n  "hooks": {\n    "PreToolUse": [\n      {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}\n    ]\n  },\n  "theme": "dusk"\n}\n',
  ],
  ["comments", GEMINI, '// top\n{\n  /* block */\n  "theme": "dusk" // why\n  // last\n}\n'],
])("settings with %s", (_, file, original) => {
  const installed = () => {
    const box = sandbox();
    box.write(file, original, 0o640);
    expect(box.rtk(["init"]).status).toBe(0);
    return box;
  };

  test("keep every character, their mode and their line ends; a second run changes nothing", () => {
    const box = installed();
    const text = box.read(file);
    let position = 0;
    for (const character of original) {
      position = text.indexOf(character, position) + 1;
      expect(position).toBeGreaterThan(0);
    }
    expect(/[^\r]\n/.test(text)).toBe(/[^\r]\n/.test(original));
    expect(fs.statSync(box.path(file)).mode & 0o777).toBe(0o640);
    const once = tree(box);
    expect(box.rtk(["init"]).stdout).toContain("already");
    expect(tree(box)).toBe(once);
  });

  test.each(["dusk", "dawn"])("come back byte for byte, with the user's theme now %s", (theme) => {
    const box = installed();
    box.write(file, box.read(file).replace("dusk", theme));
    box.rtk(["init", "--uninstall"]);
    expect(box.read(file)).toBe(original.replace("dusk", theme));
  });
});

test("for any settings, removal undoes the install", () => {
  const [file] = claude.files({ rtk: "/bin/rtk", env: {}, hookOnly: true });
  const group = fc.constant({ matcher: "Bash", hooks: [{ type: "command", command: "audit" }] });
  const optional = (model) => fc.record(model, { requiredKeys: [] });
  const settings = optional({
    a: fc.jsonValue({ maxDepth: 2 }),
    hooks: optional({ PreToolUse: fc.array(group, { maxLength: 2 }), Stop: fc.array(group, { maxLength: 1 }) }),
    permissions: optional({ allow: fc.subarray(["Bash(ls)", "Bash(rtk recall:*)"]), deny: fc.constant([]) }),
  });
  const roundTrip = fc.property(settings, fc.constantFrom("", "  ", "\t"), (value, indent) => {
    const original = JSON.stringify(value, null, indent);
    const text = file.install(original);
    expect(JSON.parse(text).hooks.SessionStart).toHaveLength(1);
    expect(file.install(text)).toBe(text);
    expect(file.remove(text, original)).toBe(original);
  });
  fc.assert(roundTrip, { seed: 4, numRuns: 300 });
});

test.each([
  [CLAUDE, '{\n  // note\n  "a": 1\n}', ":2: a comment"],
  [CLAUDE, '{\n  "a": 1,\n}', ":2: a trailing comma"],
  [CLAUDE, '{\n  "hooks": []\n}', ':2: "hooks" must be an object'],
  [CLAUDE, '{"hooks": {"PreToolUse": [\n{"command": "x"}]}}', ":2: each entry"],
  [CLAUDE, "[]", ":1: it must hold one JSON object"],
  [CLAUDE, Buffer.from("\uFEFF{}", "utf16le"), ": it is not UTF-8"],
  [GEMINI, "\uFEFF{}", ":1: it starts with a byte order mark"],
  [GEMINI, '{\n"a": 1\n"b": 2}', ":3: invalid JSON: comma expected"],
])("unusable settings in %s are named, and nothing is written (%#)", (file, text, problem) => {
  const box = sandbox();
  box.write(file, text);
  const before = tree(box);
  expect(box.rtk(["init"])).toMatchObject({ status: 1, stderr: expect.stringContaining(box.path(file) + problem) });
  expect(tree(box)).toBe(before);
});

test("a link stays a link, and the old text is backed up", () => {
  const box = sandbox();
  box.write("dots/s.json", '{"theme":"dusk"}');
  box.bash(
    "mkdir ~/.claude && ln -s $PWD/dots/s.json ~/.claude/settings.json && ln -s ../../project/dots/new.md ~/.claude/CLAUDE.md",
  );
  const backup = /backup: (.*)\)/.exec(box.rtk(["init", "--claude"]).stdout)[1];
  expect(fs.lstatSync(box.path(CLAUDE)).isSymbolicLink()).toBe(true);
  expect(commandsIn(box, "dots/s.json", "PreToolUse")).toHaveLength(1);
  expect([box.read("dots/new.md"), box.read(backup)]).toEqual(["@RTK.md\n", '{"theme":"dusk"}']);
});

test("the user's memory file keeps its text, also text added after the install", () => {
  const box = sandbox();
  box.write("~/.gemini/GEMINI.md", "Be brief.\r\nVery.");
  box.rtk(["init"]);
  expect(box.read("~/.gemini/GEMINI.md")).toBe("Be brief.\r\nVery.\r\n@RTK.md\r\n");
  fs.appendFileSync(box.path("~/.gemini/GEMINI.md"), "Later.\r\n");
  box.rtk(["init", "--uninstall"]);
  expect(box.read("~/.gemini/GEMINI.md")).toBe("Be brief.\r\nVery.\r\nLater.\r\n");
});

test("a hand-written entry and the Rust rtk's are replaced, not doubled; their neighbours stay", () => {
  const box = sandbox();
  const hooks = ["team-audit", "rtk hook claude", "~/.claude/hooks/rtk-rewrite.sh"].map((command) => ({
    type: "command",
    command,
  }));
  box.write(CLAUDE, JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks }] } }));
  box.rtk(["init"]);
  expect(commandsIn(box, CLAUDE, "PreToolUse")).toEqual(["team-audit", `${RTK} hook claude 2>/dev/null || true`]);
  box.rtk(["init", "--uninstall"]);
  expect(commandsIn(box, CLAUDE, "PreToolUse")).toEqual(["team-audit", "~/.claude/hooks/rtk-rewrite.sh"]);
});

test("the agents' own variables choose the folders", () => {
  const box = sandbox();
  box.rtk(["init"], { env: { CLAUDE_CONFIG_DIR: box.path("c"), GEMINI_CLI_HOME: box.path("g") } });
  expect(["c/settings.json", "g/.gemini/settings.json", "~/.claude", "~/.gemini"].map(box.exists)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a project's one RTK.md stays until its last agent is removed", () => {
  const box = sandbox();
  box.rtk(["init", "--project"]);
  box.rtk(["init", "--project", "--uninstall", "--claude"]);
  expect(fs.readdirSync(box.cwd).sort()).toEqual([".gemini", "GEMINI.md", "RTK.md"]);
  box.rtk(["init", "--project", "--uninstall"]);
  expect([fs.readdirSync(box.cwd), box.exists("~/.claude")]).toEqual([[], false]);
});

test("--dry-run and --no-patch write nothing, and --hook-only no instructions", () => {
  const box = sandbox();
  expect(box.rtk(["init", "--dry-run"]).stdout).toMatch(/^\+\+\+ .*settings\.json\n@@[\s\S]*^\+.*hook claude/m);
  expect(box.rtk(["init", "--no-patch", "--gemini"]).stdout).toContain('"BeforeTool": [');
  expect(fs.readdirSync(box.home)).toEqual([]);
  box.rtk(["init", "--claude", "--hook-only"]);
  expect(fs.readdirSync(box.path("~/.claude"))).toEqual(["settings.json"]);
});

test("the registered command copes with spaces and quotes in its path, and fails open", () => {
  const box = sandbox();
  const moved = box.path("it's my bin/rtk");
  box.write(moved, fs.readFileSync(RTK), 0o755);
  expect(box.run(moved, ["init", "--gemini"]).status).toBe(0);
  const input = JSON.stringify({
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
    tool_input: { command: "ls -l /dev/null" },
  });
  const hook = () => box.run("sh", ["-c", commandsIn(box, GEMINI, "BeforeTool")[0]], { input });
  expect(box.bash(JSON.parse(hook().stdout).updated_input.command).stdout).toContain("/dev/null");
  fs.rmSync(moved);
  expect(hook()).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test("a project install says that Gemini needs its policy in the user's folder", () => {
  const box = sandbox();
  expect(box.rtk(["init", "--gemini", "--project"]).stdout).toContain(`to ${box.path("~/.gemini/policies/rtk.toml")}`);
  expect(box.rtk(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("ignores a project's policies"),
  });
  box.write("~/.gemini/policies/rtk.toml", box.read(".gemini/policies/rtk.toml"));
  expect(box.rtk(["init", "--gemini", "--project"]).stdout).not.toContain("ignores");
});
