import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { codex } from "../../protocols/codex.ts";
import { idIn } from "../features/memory/transcript.ts";
import { RTK, sandbox } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { driveCodex } from "./support/codex.ts";
import { driveCopilot } from "./support/copilot.ts";
import { driveGemini } from "./support/gemini.ts";
import { inTerminalUi, MODELS, skipFirstRun } from "./support/interactive.ts";
import { failingProject } from "./support/project.ts";
import { driveQwen, writeQwenSettings } from "./support/qwen.ts";
import { agentProgram, finish, NO_INPUT, Script, withModel } from "./support/scripted-model.ts";

function project(agent, ...features) {
  const box = failingProject();
  skipFirstRun(box);
  writeQwenSettings(box);
  expect(box.rtk(["init", "--agent", agent, ...features.flatMap((name) => ["--with", name])]).status).toBe(0);
  return box;
}
const sentIn = (script) => JSON.stringify(script.requests);
const CHECKPOINT = /rtk checkpoint for this project[^"<]*/;
const FAILED = /`npm test`: exit 1, rtk recall (\w+)/;

describe.each([
  {
    agent: "claude",
    compact: "/compact",
    start: (box, steps) => driveClaude(box, steps),
    resume: (box) => driveClaude(box, [], { args: ["--continue"] }),
  },
  {
    agent: "gemini",
    compact: "/compress",
    start: (box, steps) => driveGemini(box, steps, { mode: "yolo" }),
    resume: (box) => driveGemini(box, [], { args: ["--resume", "latest"] }),
  },
])("$agent", ({ agent, compact, start, resume }) => {
  test("after a resume the model has the checkpoint", async () => {
    const box = project(agent, "memory", "inbox");
    const first = await start(box, ["npm test", "rm private.txt", "rtk bg -- sleep 200"]);
    const [checkpoint = ""] = CHECKPOINT.exec(sentIn(await resume(box))) ?? [];
    box.rtk(["bg", "--stop", "1"]);

    expect(sentIn(first)).not.toMatch(CHECKPOINT);
    expect(checkpoint).toMatch(/`sleep 200`: job 1.*`rm private.txt`: rtk undo \w+/);
    expect(box.rtk(["recall", FAILED.exec(checkpoint)[1]]).stdout).toContain("sums 17 items");
    expect(countTokens(checkpoint)).toBeLessThanOrEqual(300);
  });

  test("after it compacts itself the model has the checkpoint", async () => {
    const box = project(agent, "memory", "self");
    const script = new Script(["npm test", `rtk self '${compact}'`]);
    await inTerminalUi(box, agent, script, (ui) => ui.approveUntil(() => sentIn(script).includes("[rtk self]")));
    const afterNotice = script.requests.filter((request) => JSON.stringify(request).includes("[rtk self]"));
    expect(JSON.stringify(afterNotice)).toMatch(FAILED);
  });

  test("it drafts a note from its own transcript, which then loads", async () => {
    const box = project(agent, "memory");
    box.write("~/secret.txt", "the file's content");
    box.tool(agent, `exec ${agentProgram(agent)} "$@"`);
    await start(box, [`nodejs20 -p 1 @${box.home}/secret.txt`, `node -p 1 @${box.home}/secret.txt`]);
    const { stdout } = box.rtk(["learn"]);
    expect(stdout).toContain("Use `node`, not `nodejs20` (not installed).");

    const script = new Script([]);
    const reply = JSON.stringify(JSON.stringify({ id: idIn(stdout), note: "Only node is installed." }));
    const respond = (url, body, response) => {
      const end = response.end.bind(response);
      response.end = (text) => end(text.replaceAll('"text":"done"', `"text":${reply}`));
      MODELS[agent].api(script)(url, body, response);
      script.finished = true;
    };
    const printed = await withModel(script, respond, (url) => {
      const { GEMINI_CLI_TRUST_WORKSPACE: _, ...env } = MODELS[agent].environment(url);
      const model = { GEMINI_MODEL: "gemini-2.5-pro" };
      return finish(box.start(RTK, ["learn", "--distill"], { env: { ...env, ...model }, stdio: NO_INPUT }), script);
    });
    expect(printed).toContain(`${agent} drafted 1 of 1 note`);
    expect(sentIn(script)).toContain("nodejs20: command not found");
    expect(sentIn(script)).not.toMatch(/the file's content|"name":"(Bash|Read|run_shell_command|read_file)"/);

    box.rtk(["learn", "--accept", idIn(stdout)]);
    expect(sentIn(await start(box, []))).toContain("- Only node is installed.");
    expect(box.bash("git status --porcelain").stdout).toBe("");
  });
});

test("Codex has the checkpoint after a resume, of a command that failed in its sandbox", async () => {
  const box = project("codex", "memory");
  await driveCodex(box, ["npm test"]);
  expect(sentIn(await driveCodex(box, [], { turn: ["exec", "resume", "--last", "go"] }))).toMatch(FAILED);
});

test("Codex answers a drafting prompt outside a repository", async () => {
  const { printed } = await driveCodex(sandbox(), [], { turn: codex.capabilities.headless.textOnly("go").args });
  expect(printed).toMatch(/sandbox: read-only[\s\S]*done/);
});

test.each([
  { agent: "copilot", drive: driveCopilot, command: "npm test" },
  { agent: "qwen", drive: driveQwen, command: "rtk npm test" },
])("$agent has the checkpoint after a resume", async ({ agent, drive, command }) => {
  const box = project(agent, "memory");
  await drive(box, [command], { turn: ["-p", "go"] });
  expect(sentIn(await drive(box, [], { turn: ["--continue", "-p", "go"] }))).toMatch(FAILED);
});
