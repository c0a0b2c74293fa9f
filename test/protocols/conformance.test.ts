import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../../protocols/agents.ts";
import { FAILURE, failingRun } from "../agents/support/project.ts";
import { recorded } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";
import { beforePayload, outcomeIn, WIRES } from "./wires.ts";

const adapters = await Promise.all([...AGENTS].map(async ([name, agent]) => [name, await agent.protocol()]));
const PAYLOADS = fs.readdirSync(new URL("payloads", import.meta.url)).map((file) => path.basename(file, ".json"));
const ASK = '[[guard.rules]]\nid = "deploy"\naction = "ask"\nmatch = ["deploy"]\nmessage = "It goes live."\n';

describe.each(adapters)("%s", (agent, { capabilities, parse }) => {
  const wire = WIRES[agent];
  const idle = { status: 0, stdout: capabilities.idleAnswer ? "{}\n" : "", stderr: "" };
  const hook = (box, payload, env) => box.rtk(["hook", agent], { input: JSON.stringify(payload), env });

  test("declares what its wire can carry", () => {
    expect([capabilities.canDeny, capabilities.canRewrite]).toEqual([wire !== undefined, wire?.rewrite !== undefined]);
    expect(capabilities.route === "after").toBe(wire?.after !== undefined);
    expect(capabilities.route === "rewrite" && !capabilities.canRewrite).toBe(false);
    for (const length of [0, 500, 25_000, 1e6]) {
      expect(capabilities.shownLength?.(length, true) ?? 0).toBeLessThanOrEqual(length);
    }
  });

  test.runIf(capabilities.headless)("a headless prompt cannot be read as an option", () => {
    const { fresh, resume } = capabilities.headless;
    for (const args of [fresh("--yolo"), resume("id", "--yolo")]) {
      expect(args.join(" ")).toContain("--yolo");
      expect(args.slice(0, args.includes("--") ? args.indexOf("--") : undefined)).not.toContain("--yolo");
    }
  });

  test("takes any agent's payload without throwing", () => {
    const box = sandbox();
    for (const name of PAYLOADS) expect(() => parse(recorded(box, name), {}), name).not.toThrow();
  });

  test("is idle on bad input", () => {
    const box = sandbox();
    for (const input of ["", "{", "null", "[]", '{"tool_input":7}', '{"toolName":"bash","toolArgs":"{"}']) {
      expect(box.rtk(["hook", agent], { input }), input).toMatchObject(idle);
    }
  });

  if (!wire) return;

  test("is idle for another tool, a command that does not parse, a broken config, and when switched off", () => {
    const box = sandbox();
    const acted = beforePayload(box, agent, "rtk git status > file");
    expect(hook(box, acted)).not.toMatchObject(idle);
    expect(hook(box, wire.otherTool(acted))).toMatchObject(idle);
    expect(hook(box, acted, { RTK_HOOK_ENABLED: "0" })).toMatchObject(idle);
    expect(hook(box, beforePayload(box, agent, "git status 'open"))).toMatchObject(idle);
    box.write("~/.config/rtk/config.toml", "[broken");
    // The user is told once per session, where the agent has a way.
    const told = hook(box, beforePayload(box, agent, "git status")).stdout;
    expect(/^\{"systemMessage":".*config\.toml:1.*"\}\n$/.test(told)).toBe(/claude|gemini|codex|qwen/.test(agent));
    expect(hook(box, beforePayload(box, agent, "git status"))).toMatchObject(idle);
  });

  test("reads a payload that starts with a byte order mark", () => {
    const box = sandbox();
    const input = `\uFEFF${JSON.stringify(beforePayload(box, agent, "rtk git status > file"))}`;
    expect(box.rtk(["hook", agent], { input })).not.toMatchObject(idle);
  });

  test("changes a covered command only on the rewrite route, and only once", () => {
    const box = sandbox();
    const { runs } = outcomeIn(box, agent, "git status");
    expect(runs).toMatch(capabilities.route === "rewrite" ? /^(\/\S+\/)?rtk git status$/ : /^git status$/);
    expect(outcomeIn(box, agent, runs)).toEqual({ runs });
    expect(outcomeIn(box, agent, "git status > file")).toEqual({ runs: "git status > file" });
  });

  test("passes on the guard's denial", () => {
    expect(outcomeIn(sandbox(), agent, "mkfs.ext4 /dev/sdz9").denied).toContain("mkfs");
  });

  test("asks the user about the line as typed and backs it up, or tells the model to ask", () => {
    const box = sandbox();
    box.write("~/.config/rtk/config.toml", ASK);
    box.write("notes.md", "mine");
    const outcome = outcomeIn(box, agent, "git status; rm notes.md; deploy");
    if (!wire.question) return expect(outcome.denied).toMatch(/user\.deploy.*It goes live\..*Ask the user/s);
    expect(outcome).toEqual({ asked: expect.stringMatching(/^rtk \(user\.deploy\): It goes live\.\n.*rtk allow/) });
    box.bash("rm notes.md; rtk undo");
    expect(box.read("notes.md")).toBe("mine");
  });

  test("a deleted file comes back with rtk undo", () => {
    const box = sandbox();
    box.write("notes/a b.md", "mine");
    const { runs } = outcomeIn(box, agent, "cd notes && rm *.md");
    expect(runs).toBe("cd notes && rm *.md");
    box.bash(runs);
    expect(box.exists("notes/a b.md")).toBe(false);
    box.bash("cd notes && rtk undo");
    expect(box.read("notes/a b.md")).toBe("mine");
  });

  test("keeps a command in sight of the user's deny rule, also behind a typed rtk", () => {
    const box = sandbox();
    if (wire.denyPush) box.write(...wire.denyPush);
    expect(outcomeIn(box, agent, "git push")).toEqual({ runs: "git push" });
    for (const typed of ["rtk git push", "rtk run -- git push", "rtk rtk git push"]) {
      expect(outcomeIn(box, agent, typed)).toEqual(
        capabilities.canRewrite ? { runs: "git push" } : { denied: expect.stringMatching(/instead: git push\n?$/) },
      );
    }
  });

  test("a failing test run reaches the model halved, with the failure, and can be recalled", () => {
    const box = sandbox();
    const raw = failingRun();
    box.write("report.txt", raw);
    box.tool("npm", "cat report.txt; exit 1");
    const typed = capabilities.route === "none" ? "rtk npm test" : "npm test";
    let shown = box.bash(outcomeIn(box, agent, typed).runs).stdout;
    if (wire.after) {
      shown = wire.result.parse(box.hook(agent, wire.after(box, typed, shown)));
      expect(box.hook(agent, wire.after(box, typed, shown))).toBeUndefined();
    }
    expect(shown.length).toBeLessThan(raw.length / 2);
    for (const fact of FAILURE) expect(shown).toContain(fact);
    expect(box.bash(outcomeIn(box, agent, /rtk recall \w+/.exec(shown)[0]).runs).stdout).toContain("sums 17 items");
  });
});

test.each([
  ["copilot.via-claude-settings", undefined],
  ["copilot.PreToolUse.pascal", undefined],
  ["cursor.preToolUse.documented", {}],
])("Claude's hook leaves %s to that agent's own hook", (name, answer) => {
  const box = sandbox();
  const payload = { ...recorded(box, name), tool_input: { command: "git status" } };
  expect(box.hook("claude", payload)).toEqual(answer);
});

test("Claude's hook leaves Devin's events alone, but not those of a Claude that Devin started", () => {
  const box = sandbox({ DEVIN_PROJECT_DIR: "/project" });
  const payload = recorded(box, "claude.PreToolUse", { tool_input: { command: "git status" } });
  expect(box.hook("claude", payload)).toBeDefined();
  expect(box.hook("claude", { ...payload, transcript_path: undefined })).toBeUndefined();
});
