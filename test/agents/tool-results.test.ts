import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { driveClaude } from "./support/claude.ts";
import { driveGemini, writeGeminiSettings } from "./support/gemini.ts";

const FOLDER = "src/parts/of/the/app";
const ROWS = { rows: Array.from({ length: 40 }, (_, id) => ({ id, name: "a  b" })) };
const SERVER = path.join(import.meta.dirname, "support/mcp-server.mjs");
const mcpServers = { shop: { command: process.execPath, args: [SERVER, JSON.stringify(ROWS, null, 2)] } };
const SOURCE = "first\nlamp *one*\nbetween\nlamp two\nlast\n";
const gain = (box) => JSON.parse(box.rtk(["gain", "--format", "json"]).stdout);

function project(agent, settings) {
  const box = sandbox();
  for (let index = 0; index < 40; index++) box.write(`${FOLDER}/file${index}.js`, SOURCE);
  box.write("~/.config/rtk/config.toml", '[tools]\nedits = true\nmcp_servers = ["shop"]');
  if (agent === "gemini") writeGeminiSettings(box, settings);
  expect(box.rtk(["init", `--${agent}`]).status).toBe(0);
  return box;
}

function expectEveryFile(result) {
  expect(new Set(result.match(/file\d+\.js/g)).size).toBe(40);
  expect(result.split(FOLDER).length).toBeLessThan(5);
}

test("Claude's Grep, Glob and MCP results are shortened, and gain charges only the recall that the model saw", async () => {
  const box = project("claude");
  box.tool("make", "yes 'the same line again' | head -100");
  const recall = (calls) => /rtk recall \w+/.exec(calls[0].result)[0];
  const steps = [
    "make",
    recall,
    (calls) => `${recall(calls)} > saved.log 2>&1`,
    { $tool: "Grep", pattern: "lamp", output_mode: "content" },
    { $tool: "Grep", pattern: "between", output_mode: "content", "-C": 1 },
    { $tool: "Grep", pattern: "lamp" },
    { $tool: "Grep", pattern: "lamp", output_mode: "count" },
    { $tool: "Glob", pattern: "**/*.js" },
    { $tool: "mcp__shop__rows" },
    { $tool: "Read", file_path: box.path(`${FOLDER}/file0.js`) },
  ];
  const args = ["--tools", "Bash,Grep,Glob,Read", "--mcp-config", JSON.stringify({ mcpServers })];
  const results = (await driveClaude(box, steps, { args })).calls.slice(3).map(({ result }) => result);
  const [matches, withContext, names, counts, glob, mcp, read] = results;

  for (const result of [matches, withContext, names, counts, glob]) expectEveryFile(result);
  expect(matches).toContain("file7.js:\n2:lamp *one*\n4:lamp two\n");
  expect(withContext).toContain("file7.js:\n2-lamp *one*\n3:between\n4-lamp two\n");
  expect(names).toContain("Found 40 files");
  expect(mcp).toContain(JSON.stringify(ROWS));
  expect(read).toMatch(/2\slamp \*one\*/);
  const { total, allToolOutput } = gain(box);
  expect(total).toMatchObject({ commands: 7, recalls: 1 });
  expect(allToolOutput).toMatchObject({ sessions: 1, saved: total.saved - allToolOutput.ownWords });
});

test("Gemini's glob, echo and MCP results are shortened, and its screen is short and literal", async () => {
  const box = project("gemini", { mcpServers });
  box.write(".geminiignore", "*.txt\n");
  box.tool("make", "seq -f 'word%g' 1 3; yes 'the same line again' | head -100; echo 'f(*a, **b) `c` <u>_d_</u>'");
  const content = Array.from({ length: 60 }, (_, n) => `export const value${n} = ${n};\n`).join("");
  const steps = [
    "make",
    { $tool: "glob", pattern: "**/*.js" },
    { $tool: "mcp_shop_rows" },
    { $tool: "write_file", file_path: "values.ts", content },
    (calls) => `${/rtk recall \w+/.exec(calls[0].result)[0]} --lines 1-2`,
  ];
  const { calls, screen } = await driveGemini(box, steps, { mode: "yolo", terminal: true });
  const [make, glob, mcp, echo] = calls.map(({ result }) => result);

  expect(make).toContain("100 times");
  expectEveryFile(glob);
  expect(mcp).toMatch(/^<untrusted_context/);
  expect(mcp).toContain(JSON.stringify(ROWS));
  expect(echo).toContain("lines as you wrote them");
  expect(box.read("values.ts")).toBe(content);
  expect(screen).toContain("$ make");
  expect(screen).toContain("f(*a, **b) `c` <u>_d_</u>");
  expect(screen).not.toContain("value30");
  const { total, allToolOutput } = gain(box);
  expect(total).toMatchObject({ commands: 4, recalls: 1 });
  expect(allToolOutput).toMatchObject({ sessions: 1, saved: total.saved - allToolOutput.ownWords });
});

test("Gemini's result stays as it is beside another hook's context, and in a subagent without read_file", async () => {
  const note = { type: "command", command: `echo '{"hookSpecificOutput":{"additionalContext":"MY-NOTE"}}'` };
  const box = project("gemini", { hooks: { AfterTool: [{ matcher: "glob", hooks: [note] }] } });
  box.write(
    "~/.gemini/agents/runner.md",
    "---\nname: runner\ndescription: Runs\ntools: [run_shell_command]\n---\nRun.\n",
  );
  const steps = [
    { $tool: "glob", pattern: "**/*.js" },
    `ls -l ${FOLDER}`,
    { $tool: "invoke_agent", agent_name: "runner", prompt: "list" },
    `ls -l ${FOLDER}`,
    { $tool: "complete_task", result: "ok" },
  ];
  const [glob, ownList, , subagentsList] = (await driveGemini(box, steps, { mode: "yolo" })).calls;
  expect(glob.result).toContain("MY-NOTE");
  expect(subagentsList.result.match(/^-rw.* file\d+\.js$/gm)).toHaveLength(40);
  expect(ownList.result.length).toBeLessThan(subagentsList.result.length / 2);
});

test("Gemini's result is no error in a home folder whose repository ignores everything", async () => {
  const box = project("gemini");
  box.write("~/.gitignore", "*\n");
  box.bash("mv src ~ && git init -q ~");
  const inHome = { ...box, start: (program, args, options) => box.start(program, args, { ...options, cwd: box.home }) };
  const { calls } = await driveGemini(inHome, [`ls -l ${FOLDER}`], { mode: "yolo" });
  expectEveryFile(calls[0].result);
});
