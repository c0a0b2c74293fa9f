import path from "node:path";
import { expect, test } from "vitest";
import { expectUndo, prepared, REPOSITORY } from "../support/backups.ts";
import { driveClaude } from "./support/claude.ts";
import { driveCodex } from "./support/codex.ts";
import { driveGemini, writeGeminiSettings } from "./support/gemini.ts";

const SERVER = { command: process.execPath, args: [path.join(import.meta.dirname, "support/mcp-server.mjs")] };
const mcpServers = { shop: SERVER };
const WORK = `${REPOSITORY}; echo mine | tee journal.txt src/deep.txt src/at.txt style.txt ~/outside.txt`;

/** Outside the temporary folder, whose files are nobody's work. */
const project = () => prepared(WORK, "/var/tmp");
const saving = (box) => ({ path: box.path("~/outside.txt"), text: "lost\n" });

/** Undoes one step, which must be what brings these files back, all at once. */
function expectBack(box, ...files) {
  for (const file of files) expect(box.read(file), file).not.toBe("mine\n");
  expectUndo(box);
  expect(files.map(box.read)).toEqual(files.map(() => "mine\n"));
}

test("Claude: an MCP tool, an edit with the user's formatter, and a call that it moves to the background", async () => {
  const box = project();
  const formatter = { type: "command", command: "sleep 0.5; echo 'x = 2' > style.txt" };
  box.write(
    "~/.claude/settings.json",
    JSON.stringify({ hooks: { PostToolUse: [{ matcher: "Write", hooks: [formatter] }] } }),
  );
  box.rtk(["init", "--claude"]);
  box.write("slow.sh", "until [ -e ~/go ]; do sleep 0.1; done; echo late > src/deep.txt");
  const file_path = box.path("style.txt");
  const steps = [
    { $tool: "mcp__shop__save", ...saving(box) },
    { $tool: "Read", file_path },
    { $tool: "Write", file_path, content: "x=2" },
    { command: "sh slow.sh", timeout: 300 },
    () => {
      box.write("~/go", "");
      return "until grep -q late src/deep.txt; do sleep 0.1; done";
    },
  ];
  const { calls } = await driveClaude(box, steps, { args: ["--mcp-config", JSON.stringify({ mcpServers })] });
  expect([calls[3].result, box.read("style.txt")]).toEqual([expect.stringContaining("background"), "x = 2\n"]);
  expectBack(box, "src/deep.txt");
  expectBack(box, "style.txt");
  expectBack(box, "journal.txt", "~/outside.txt");
});

test("Claude: a worktree that ExitWorktree removes comes back with its work and its branch", async () => {
  const box = project();
  box.rtk(["init", "--claude"]);
  const { calls } = await driveClaude(box, [
    { $tool: "ToolSearch", query: "select:EnterWorktree,ExitWorktree" },
    { $tool: "EnterWorktree", name: "try" },
    "echo kept > kept.txt && git add kept.txt && git commit -qm kept && echo draft > draft.txt",
    { $tool: "ExitWorktree", action: "remove", discard_changes: true },
  ]);
  const worktree = ".claude/worktrees/try";
  expect([calls[3].refused, box.exists(worktree)]).toEqual([false, false]);
  expectUndo(box);
  const { stdout } = box.bash(`cd ${worktree} && cat draft.txt && git log -1 --format=%s && git status -sb`);
  expect(stdout).toBe("draft\nkept\n## worktree-try\n?? draft.txt\n");
});

test("Gemini: an MCP tool, and the paths that it corrects", async () => {
  const box = project();
  writeGeminiSettings(box, { mcpServers });
  box.rtk(["init", "--gemini"]);
  const steps = [
    { $tool: "mcp_shop_save", ...saving(box) },
    { $tool: "replace", file_path: "deep.txt", old_string: "mine", new_string: "lost", instruction: "change it" },
    { $tool: "write_file", file_path: "@src/at.txt", content: "lost\n" },
  ];
  await driveGemini(box, steps, { mode: "yolo" });
  expectBack(box, "src/at.txt");
  expectBack(box, "src/deep.txt");
  expectBack(box, "journal.txt", "~/outside.txt");
});

test("Codex: an MCP tool", async () => {
  const box = project();
  box.write(
    "~/.codex/config.toml",
    `[mcp_servers.shop]\ncommand = "${SERVER.command}"\nargs = ["${SERVER.args}"]\nrequired = true\ndefault_tools_approval_mode = "approve"\n`,
  );
  box.rtk(["init", "--agent", "codex"]);
  await driveCodex(box, [{ $tool: "mcp__shop__save", patch: saving(box) }], { codeMode: true });
  expectBack(box, "journal.txt", "~/outside.txt");
});

test.each([
  { agent: "claude", drive: driveClaude },
  { agent: "gemini", drive: (box, steps) => driveGemini(box, steps, { mode: "yolo" }) },
  { agent: "codex", drive: (box, steps) => driveCodex(box, steps) },
])("of two chats in one folder, each undoes only its own work: $agent", async ({ agent, drive }) => {
  const box = project();
  writeGeminiSettings(box);
  box.rtk(["init", "--agent", agent]);
  let second = Promise.resolve();
  const waitForSecond = () => {
    second = drive(box, ["rm style.txt"]).finally(() => box.write("~/go", ""));
    return "until [ -e ~/go ]; do sleep 0.1; done";
  };
  await drive(box, ["rm journal.txt", waitForSecond, "rtk undo"]);
  await second;
  expect(["journal.txt", "style.txt"].map(box.exists)).toEqual([true, false]);
});
