import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../protocols/agents.ts";
import { treeOf } from "../support/backups.ts";
import { doctor } from "../support/doctor.ts";
import { ROOT, RTK, SYSTEM_PATH, sandbox } from "../support/sandbox.ts";

const CLAUDE = "~/.claude/settings.json";
const EVERY_AGENT = [...AGENTS.keys()].flatMap((name) => ["--agent", name]);
const commandsIn = (box, file, event = "PreToolUse") =>
  JSON.parse(box.read(file)).hooks[event].flatMap((group) => group.hooks.map((hook) => hook.command));
const mentions = (box, text, folder) => box.run("grep", ["-rlF", "--exclude-dir=.local", text, folder]).stdout;

/** Whether a registered command denies a line, which it gets only as text. */
function guards(box, command, env) {
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm -rf ~" } };
  const input = JSON.stringify({ ...call, session_id: "s", cwd: box.cwd });
  const { status, stdout, stderr } = box.run("sh", ["-c", command], { input, env });
  expect([status, stderr]).toEqual([0, ""]);
  return stdout.includes('"deny"');
}

describe("the hook survives an upgrade", () => {
  const links = (box, folder) => box.bash(`ln -sf ${folder}/rtk ${box.bin}/rtk`);
  const script = (box, folder) => box.tool("rtk", `exec ${folder}/rtk "$@"`);
  const onPath = (box, folder) => Object.assign(box.env, { PATH: `${folder}:${SYSTEM_PATH}` });

  test.each([
    ["behind a link, as with Homebrew", links, { PATH: SYSTEM_PATH }],
    ["behind a script, as with pnpm", script, { PATH: SYSTEM_PATH }],
    ["in a versioned folder on the PATH, as with nvm and mise", onPath, {}],
  ])("%s", (_, expose, agentsEnvironment) => {
    const box = sandbox();
    box.env.PATH = `${box.bin}:${SYSTEM_PATH}`;
    const [old, current] = [box.path("~/tools/1.0.0"), box.path("~/tools/1.1.0")];
    fs.cpSync(RTK, `${old}/rtk`);
    expose(box, old);
    expect(box.bash("rtk init --claude").stdout).not.toContain("Note");
    fs.renameSync(old, current);
    expose(box, current);
    expect(guards(box, commandsIn(box, CLAUDE)[0], agentsEnvironment)).toBe(true);
    expect(box.bash("rtk doctor").status).toBe(0);
    box.bash("rtk init --claude");
    expect([commandsIn(box, CLAUDE).length, mentions(box, old, box.home)]).toEqual([1, ""]);
    box.bash("rtk uninstall");
    expect(box.exists("~/.claude")).toBe(false);
  });

  test("and so does a running session", () => {
    const box = sandbox();
    fs.symlinkSync(RTK, `${box.bin}/rtk`);
    const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s" });
    box.run(`${box.bin}/rtk`, ["hook", "claude"], { input, env: { CLAUDE_ENV_FILE: box.path("env") } });
    expect(box.read("env")).toContain(`${box.bin}/rtk`);
    expect(box.read("env")).not.toContain(RTK);
  });
});

describe("a project's files", () => {
  test("name nothing of this machine, are silent without rtk, and can be removed by a colleague", () => {
    const [box, colleague] = [sandbox(), sandbox()];
    box.write(".aider.conf.yml", "test-cmd: npm test\n");
    expect(box.rtk(["init", "--project", ...EVERY_AGENT], { env: { PATH: SYSTEM_PATH } }).status).toBe(0);
    expect([mentions(box, box.root, "."), mentions(box, ROOT, ".")]).toEqual(["", ""]);
    const [command] = commandsIn(box, ".claude/settings.json");
    expect([guards(box, command), guards(box, command, { PATH: SYSTEM_PATH })]).toEqual([true, false]);

    fs.cpSync(box.cwd, colleague.cwd, { recursive: true });
    expect(colleague.rtk(["init", "--project", ...EVERY_AGENT]).stdout).toContain("already");
    colleague.rtk(["uninstall", "--project"]);
    expect(colleague.bash("find . -type f; cat .aider.conf.yml").stdout).toMatch(
      /^.\/.aider.conf.yml\n.*: "npm test"\n$/,
    );
  });

  test("hold a hook that stands aside only where the user's own runs", () => {
    const box = sandbox();
    for (const flags of [[], ["--project"]]) box.rtk(["init", "--claude", ...flags]);
    const [command] = commandsIn(box, ".claude/settings.json");
    expect(guards(box, command)).toBe(true);
    const env = { CLAUDE_ENV_FILE: box.path("env") };
    box.hook("claude", { hook_event_name: "SessionStart", session_id: "s" }, { env });
    expect(guards(box, command)).toBe(false);
    box.write(CLAUDE, box.read(CLAUDE).replaceAll(RTK, "/gone/rtk"));
    expect(guards(box, command)).toBe(true);
  });
});

test("a hook of the user's own stays, even if it calls rtk", () => {
  const box = sandbox();
  const own = [
    "~/bin/my-guard.sh && rtk hook claude",
    "rtk hook claude | tee -a ~/hook.log",
    "rtk hook claude || notify-send failed",
    "RTK_DISABLED=1 rtk hook claude",
    "timeout 5 /usr/bin/rtk hook claude",
    "audit;rtk hook claude",
    "audit && ~/.claude/hooks/rtk-rewrite.sh",
  ];
  const original = JSON.stringify({ hooks: { PreToolUse: [{ hooks: own.map((command) => ({ command })) }] } });
  box.write(CLAUDE, original);
  expect(box.rtk(["init", "--claude"]).stdout.match(/Your own hook .* rtk runs twice/g)).toHaveLength(own.length);
  expect(commandsIn(box, CLAUDE)).toEqual([...own, expect.stringContaining(RTK)]);
  fs.rmSync(box.path("~/.local"), { recursive: true });
  expect(box.rtk(["uninstall"]).stdout).toContain("left as it is: ~/bin/my-guard.sh");
  expect(box.read(CLAUDE)).toBe(original);
});

test.each([
  "mkdir inbox-v1; yes damaged | head -c 9000 > inbox-v1/inbox.db",
  "for file in installs-v1/*/* ~/.config/rtk/features-v1/*; do printf '\\377{' > $file; done",
  "rm -r installs-v1; touch installs-v1; for file in ~/.config/rtk/features-v1/*; do rm $file; mkdir $file; done",
])("damaged data does not block an uninstall: %s", (damage) => {
  const box = sandbox();
  box.rtk(["init", "--claude", "--with", "inbox", "--with", "memory"]);
  expect(box.bash(`cd ~/.local/share/rtk || exit; ${damage}`).status).toBe(0);
  expect(box.rtk(["init", "--uninstall"])).toMatchObject({ status: 0, stderr: "" });
  expect(box.bash("find ~ -name .local -prune -o -type f -print").stdout).toBe("");
});

test("uninstall, status and version do what they say", () => {
  const box = sandbox();
  box.rtk(["init", "--gemini", "--agent", "copilot"]);
  expect(box.rtk(["version"]).stdout).toBe(box.rtk(["--version"]).stdout);
  expect(box.rtk(["status"]).stdout).toMatch(/Gemini CLI\n.*\n +registered .*settings.json/);
  expect(box.rtk(["uninstall", "--dry-run"]).stdout).toMatch(/^-.* hook copilot/m);
  expect(box.rtk(["uninstall"]).stdout).toContain("rtk is removed from Gemini CLI and GitHub Copilot CLI.");
  expect(fs.readdirSync(box.home)).toEqual([".local"]);
});

test("uninstall also finds an agent that rejects its settings, or has lost its hook", () => {
  const box = sandbox();
  box.rtk(["init", "--claude", "--gemini", "--agent", "copilot"]);
  box.write(CLAUDE, `// mine\n${box.read(CLAUDE)}`);
  box.write("~/.gemini/settings.json", "{}");
  expect(box.rtk(["uninstall"]).stdout).toContain("removed from Claude Code, Gemini CLI, and GitHub Copilot CLI.");
  expect([box.bash("grep -rli rtk ~/.claude ~/.gemini").stdout, box.read(CLAUDE)]).toEqual(["", "// mine\n{}\n"]);
});

test("a plain init updates another agent's hook, and adds no instructions or feature there", () => {
  const box = sandbox();
  box.rtk(["init", "--agent", "qwen", "--hook-only"]);
  const current = box.read("~/.qwen/settings.json");
  box.write("~/.qwen/settings.json", current.replaceAll(RTK, "/old/rtk"));
  expect(box.rtk(["init", "--with", "memory"]).stdout).toContain("and Qwen Code, from the next session on");
  expect(JSON.parse(box.read("~/.qwen/settings.json"))).toEqual(JSON.parse(current));
  expect(box.bash("ls ~/.qwen ~/.config/rtk/features-v1").stdout).not.toMatch(/QWEN|memory.qwen/);
});

// Every agent's files, for the user and for a project, as the released rtk wrote them from `@ROOT@/old/rtk`.
const RELEASED = fs.readFileSync(path.join(ROOT, "test/store/samples/version-1-set-ups.json"), "utf8");

test.each([true, false])("every set-up of version 1 uninstalls to the original bytes (upgraded: %s)", (upgrade) => {
  const [box, original] = [sandbox(), sandbox()];
  const { before, after, receipts } = JSON.parse(RELEASED.replaceAll("@ROOT@", box.root));
  for (const [file, text] of Object.entries(before)) original.write(`../${file}`, text);
  for (const [file, text] of Object.entries(after)) box.write(`../${file}`, text);
  for (const receipt of receipts) {
    const key = createHash("sha256").update(receipt.path).digest("hex").slice(0, 16);
    box.write(`~/.local/share/rtk/installs-v1/${key}/receipt.json`, JSON.stringify(receipt));
  }
  if (upgrade) {
    for (const flags of [[], ["--project"]]) expect(box.rtk(["init", ...flags]).status).toBe(0);
    expect([mentions(box, `${box.root}/old`, box.home), mentions(box, box.root, ".")]).toEqual(["", ""]);
    expect(doctor(box).errors.filter((error) => !error.includes("until you trust it"))).toEqual([]);
  }
  for (const flags of [[], ["--project"]]) expect(box.rtk(["uninstall", ...flags]).status).toBe(0);
  fs.rmSync(box.path("~/.local"), { recursive: true });
  for (const folder of ["~", "."])
    expect(treeOf(box.path(folder)).sort()).toEqual(treeOf(original.path(folder)).sort());
});

test.each([["init"], ["uninstall"], ["init", "--uninstall", "--agent", "windsurf"]].map((args) => [args]))(
  "a leftover Windsurf hook blocks nothing, and rtk %j takes out only rtk's part",
  (args) => {
    const box = sandbox();
    const [hooks, rules] = ["hooks.json", "memories/global_rules.md"].map((name) => `~/.codeium/windsurf/${name}`);
    const command = `[ ! -x ${RTK} ] || ${RTK} hook windsurf`;
    box.write(hooks, JSON.stringify({ hooks: { pre_run_command: [{ command: "mine" }, { command }] } }));
    box.write(rules, "Mine.\n<!-- rtk:begin -->\n# rtk\n<!-- rtk:end -->\n");
    const input = JSON.stringify({ agent_action_name: "pre_run_command", tool_info: { command_line: "rtk ls > x" } });
    expect(box.run("sh", ["-c", command], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(box.rtk(["init", "--agent", "windsurf"]).status).toBe(1);

    expect(box.rtk(args).status).toBe(0);
    expect(JSON.parse(box.read(hooks))).toEqual({ hooks: { pre_run_command: [{ command: "mine" }] } });
    expect(box.read(rules)).toBe("Mine.\n");
  },
);

test("an upgrade takes back the pre-approval of rtk save", () => {
  const box = sandbox();
  const allow = ["Bash(ls:*)", "Bash(rtk recall:*)", "Bash(rtk save:*)"];
  box.write("~/.claude/settings.json", JSON.stringify({ permissions: { allow } }));
  box.rtk(["init"]);
  expect(JSON.parse(box.read("~/.claude/settings.json")).permissions.allow).toEqual(allow.slice(0, 2));
  expect(box.read("~/.gemini/policies/rtk.toml")).not.toContain("save");
});
