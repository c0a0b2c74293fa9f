import { describe, expect, test } from "vitest";
import { inboxIn, processesOf, startChannel, TOKEN, until } from "../features/inbox/support.ts";
import { anthropicApi, claudeEnvironment, driveClaude } from "./support/claude.ts";
import { configFor, responsesApi } from "./support/codex.ts";
import { copilotApi, copilotEnvironment } from "./support/copilot.ts";
import { driveGemini, geminiEnvironment, googleApi, writeGeminiSettings } from "./support/gemini.ts";
import { FAILURE, failingProject } from "./support/project.ts";
import { QWEN_RUNS, qwenApi, qwenEnvironment, writeQwenSettings } from "./support/qwen.ts";
import { agentProgram, finish, NO_INPUT, outcomeOf, Script, withModel } from "./support/scripted-model.ts";

const ALLOWED = ["rtk bg", "npm test", "echo"];
const WAKE = "[inbox]\nwake = true\n";
const policy = (decision) => (prefix) =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 100\n`;

/** `wide` runs one headless turn that may write files. Claude and Gemini also allow ALLOWED, ask about `git log` and deny `git push`. */
const AGENTS = {
  claude: {
    api: anthropicApi,
    environment: (url, box) => ({ ...claudeEnvironment(url), CLAUDE_CODE_TMPDIR: box.tmp }),
    wide: ["--permission-mode", "acceptEdits", "-p", "go"],
    setUp(box) {
      const allow = ALLOWED.map((prefix) => `Bash(${prefix}:*)`);
      const permissions = { allow, ask: ["Bash(git log:*)"], deny: ["Bash(git push:*)"], defaultMode: "acceptEdits" };
      box.write("~/.claude/settings.json", JSON.stringify({ permissions }));
    },
  },
  gemini: {
    api: googleApi,
    environment: (url) => ({ ...geminiEnvironment(url), GEMINI_MODEL: "gemini-2.5-pro" }),
    wide: ["--yolo", "-p", "go"],
    setUp(box) {
      writeGeminiSettings(box);
      const rules = [...ALLOWED.map(policy("allow")), policy("ask_user")("git log"), policy("deny")("git push")];
      box.write("~/.gemini/policies/mine.toml", rules.join("\n"));
    },
  },
  codex: {
    api: (script) => responsesApi(script, false),
    environment(url, box) {
      const lines = Object.entries(configFor(url, "mock")).map((entry) => entry.join(" = "));
      box.write("~/.codex/config.toml", lines.join("\n"));
      return { MOCK_KEY: "dummy" };
    },
    always: "--dangerously-bypass-hook-trust",
    // Its sandbox ends every process with the command that started it.
    wide: ["--sandbox", "danger-full-access", "exec", "go"],
  },
  copilot: { api: copilotApi, environment: copilotEnvironment, wide: ["--allow-all-tools", "-p", "go"] },
  ...(QWEN_RUNS && {
    qwen: { api: qwenApi, environment: qwenEnvironment, wide: ["--yolo", "-p", "go"], setUp: writeQwenSettings },
  }),
};

function project(agent, config = "") {
  const box = failingProject();
  AGENTS[agent].setUp?.(box);
  box.tool(agent, `exec ${agentProgram(agent)} ${AGENTS[agent].always ?? ""} "$@"`);
  return inboxIn(box, { config, agents: [agent] });
}

/** Runs one headless turn, and then `later`, while the model is still there. */
async function headless(agent, box, steps, { args = [], later = async (_script) => {} } = {}) {
  const { api, environment, wide } = AGENTS[agent];
  const script = new Script(steps);
  await withModel(script, api(script), async (url) => {
    const env = { ...environment(url, box), TEAM_TOKEN: TOKEN };
    await finish(box.start(agent, [...args, ...wide], { env, stdio: NO_INPUT }), script);
    await later(script);
  });
  return script;
}

/** A step that the model takes its time over: until the user's own terminal shows `sign`. */
const otherWork = (box, command, sign) => () => {
  box.bash(`until ${command} | grep -q '${sign}'; do sleep 0.2; done`);
  return "echo other work";
};
const lastRequest = (script) => JSON.stringify(script.requests.findLast((request) => request.tools?.length) ?? "");

/** How many of the inbox's answers held this text. Claude shows the model each answer twice, so they count by their tags. */
function timesIn(script, text) {
  const answers = lastRequest(script).match(/rtk inbox \w{8}\.(?:[^"\\]|\\.)*/g) ?? [];
  return new Set(answers.filter((answer) => answer.includes(text)).map((answer) => answer.slice(0, 18))).size;
}

function expectFailure(box, script) {
  const last = lastRequest(script);
  expect(timesIn(script, "Job 1 (npm test) ended with exit status 1")).toBe(1);
  for (const fact of [...FAILURE, "rtk bg -- CMD"]) expect(last).toContain(fact);
  // A pause in the output may leave a passing test or two in it.
  expect(last.split(/sums \d+ items/).length).toBeLessThan(10);
  expect(box.bash(/rtk recall [0-9a-f]{6}/.exec(last)[0]).stdout).toContain("sums 17 items");
}

describe.each(Object.keys(AGENTS))("%s", (agent) => {
  // It can neither reply nor be woken.
  const limited = agent === "copilot";

  test("a job's failure reaches the model with no polling, a channel message gets one reply, and an uninstall leaves no process", async () => {
    const channel = await startChannel(({ method }, response) => {
      const stream = { "content-type": "text/event-stream" };
      return method === "GET" && response.writeHead(200, stream).write("id: 1\ndata: is main green?\n\n");
    });
    const box = project(agent, WAKE + channel.config);
    const retype = ([first]) => first.result.split("instead: ")[1] ?? "echo started";
    const steps = ["rtk bg -- npm test", retype, otherWork(box, "rtk bg --list", "ended")];
    // The model ends its turn, and calls a tool before it answers the first message.
    let ended = false;
    Object.defineProperty(steps, steps.length, {
      get() {
        const step = ended ? "echo looking" : undefined;
        ended = true;
        return step;
      },
    });
    const script = await headless(agent, box, steps);
    expectFailure(box, script);
    expect(timesIn(script, "is main green?")).toBe(1);
    const headers = { authorization: `Bearer ${TOKEN}` };
    expect(channel.replies).toMatchObject(limited ? [] : [{ text: "done", in_reply_to: ["1"], headers }]);
    expect(box.rtk(["send", "--list"]).stdout.includes("does not tell its hooks")).toBe(limited);
    expect(box.run("grep", ["-rl", TOKEN, box.path("~/.local/share/rtk"), box.path("~/.config")]).stdout).toBe("");

    const leftOver = () => processesOf(box).filter((line) => /\/rtk |^sleep/.test(line));
    box.rtk(["bg", "--", "sleep", "300"]);
    await until(() => expect(leftOver()).toHaveLength(limited ? 3 : 4));
    box.rtk(["init", "--uninstall", "--agent", agent]);
    expect(leftOver()).toEqual([]);
  });

  test.skipIf(limited)("a message wakes the ended conversation, without the wide mode that it had", async () => {
    const box = project(agent, WAKE);
    const steps = ["touch first"];
    const overview = () => box.rtk(["send", "--list"]).stdout;
    const later = async (script) => {
      steps.push("touch second");
      box.rtk(["send", "staging is back up"]);
      await until(() => expect(overview()).toMatch(/^\S+ +\w+ +ended +0 waiting\n0 waiting|wake:/), 200_000);
      expect(overview()).not.toContain("wake:");
      expect(timesIn(script, "staging is back up")).toBe(1);
    };
    const script = await headless(agent, box, steps, { later });
    expect(lastRequest(script)).toContain("touch first");
    expect(["first", "second"].map(box.exists)).toEqual([true, false]);
  });
});

describe.each([
  ["claude", driveClaude, ["--disallowedTools", "WebFetch"]],
  ["gemini", driveGemini, ["--extensions", "none"]],
])("%s, with a user", (agent, drive, narrowing) => {
  test("a job's failure arrives in the same turn", async () => {
    const box = project(agent);
    const steps = ["rtk bg -- npm test", otherWork(box, "rtk bg --list", "ended")];
    const script = await drive(box, steps, { terminal: true, done: (running) => timesIn(running, "Job 1") > 0 });
    expect(script.calls.map(outcomeOf)).toEqual(["ran", "ran"]);
    expectFailure(box, script);
  });

  test("with rtk bg allowed, a job is still judged as if typed bare", async () => {
    const commands = ["npm test", "git log -1", "git push", "git tag v1"];
    const steps = ["", "rtk bg -- ", "echo first && rtk bg -- "].flatMap((lead) => commands.map((line) => lead + line));
    const { calls } = await drive(project(agent), steps, { terminal: true });
    const bare = ["ran", "asked", "denied", "asked"];
    expect(calls.map(outcomeOf)).toEqual([...bare, ...bare, ...bare]);
  });

  test("a conversation that was narrowed by an option is not woken", async () => {
    const box = project(agent, WAKE);
    await headless(agent, box, [], { args: narrowing });
    box.rtk(["send", "hello"]);
    await until(() => expect(box.rtk(["send", "--list"]).stdout).toContain(`it ran with ${narrowing[0]}`));
  });
});
