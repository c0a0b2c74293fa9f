import { expect, test } from "vitest";
import { AGENTS } from "../../protocols/agents.ts";
import { MAX_LINE_BYTES } from "../../src/transcripts/lines.ts";
import { newCounts, readShellCalls } from "../../src/transcripts/read.ts";
import { sandbox } from "../support/sandbox.ts";
import { transcript } from "../support/transcripts.ts";

async function read(agent, ...texts) {
  const box = sandbox();
  box.write(".project_root", "/home/user/proj");
  const format = await (await AGENTS.get(agent).protocol()).capabilities.transcripts({}).format();
  const transcripts = texts.map((text, index) => {
    if (text !== undefined) box.write(`chats/${index}.jsonl`, text);
    return { agent, path: box.path(`chats/${index}.jsonl`), modified: 1, format };
  });
  const [calls, counts] = [[], newCounts()];
  for await (const call of readShellCalls(transcripts, counts)) calls.push(call);
  return { calls, counts };
}

const ALL = ["claude", "gemini", "codex"];

test.each(ALL)("%s: each call that ran, with its status and bare output", async (agent) => {
  const { calls, counts } = await read(agent, transcript(agent));
  expect(calls.map(({ command, exit }) => [command, exit])).toEqual([
    ["git status", 0],
    ["npm test", 1],
    ["true", 0],
    ["cat cart.test.js", 0],
    ["seq 1 12000", 0],
    ["seq 1 4000; exit 3", 3],
    ["grep absent private.txt", 1],
    ["cd .git && ls HEAD", 0],
    ["echo out; echo err >&2", 0],
  ]);
  const outputs = calls.map(({ output }) => output.trim());
  expect(outputs[0]).toBe("On branch main\nnothing to commit, working tree clean");
  expect(outputs[1]).toMatch(/^> test\n[\s\S]*# duration_ms [\d.]+$/);
  expect([outputs[2], outputs[6]]).toEqual(["", ""]);
  for (const long of [outputs[4], outputs[5]]) expect(long).toMatch(/^1\n2\n[\d\n]*$/);
  const printed = (call) => call.wholeLength ?? call.output.length;
  expect(printed(calls[4])).toBeCloseTo(60_894, -2);
  expect(printed(calls[5])).toBeCloseTo(18_893, -2);
  expect(calls[7]).toMatchObject({ agent, cwd: "/home/user/proj", session: expect.stringMatching(/^[\da-f-]{36}$/) });
  expect(new Date(calls[0].time).toISOString()).toMatch(/^2026-12-25T13:15/);
  expect(counts).toMatchObject({ files: 1, brokenLines: 0, unreadableFiles: 0 });
});

test("Gemini's cut output is read where the user's copy is a terminal's cells", async () => {
  const lines = transcript("gemini").replace(/"resultDisplay":"(?:[^"\\]+|\\.)*"/g, '"resultDisplay":[]');
  const { output, wholeLength } = (await read("gemini", lines)).calls[4];
  expect(output).toMatch(/^1\n2\n[\d\n]*12000$/);
  expect(wholeLength).toBeCloseTo(60_894, -2);
});

test("Codex's calls from JavaScript are read", async () => {
  const { calls } = await read("codex", transcript("codex.code-mode"));
  expect(calls).toMatchObject([{ command: "rtk echo probe", exit: 0, cwd: "/home/user/proj" }]);
});

test.each(ALL)("%s: a call recorded twice counts once", async (agent) => {
  expect((await read(agent, transcript(agent).repeat(2), transcript(agent))).calls).toHaveLength(9);
});

test.each(ALL)("%s: a BOM and CRLF change nothing", async (agent) => {
  const saved = await read(agent, `\uFEFF${transcript(agent).replaceAll("\n", "\r\n")}\r\n`);
  expect(saved.calls).toEqual((await read(agent, transcript(agent))).calls);
  expect(saved.counts.brokenLines).toBe(0);
});

test("broken and oversized lines and unreadable files are counted, and the rest is read", async () => {
  const oversized = JSON.stringify("x".repeat(MAX_LINE_BYTES));
  const { calls, counts } = await read(
    "claude",
    undefined,
    `{"cut\nnull\n${oversized}\n${transcript("claude")}{"type":`,
  );
  expect(calls).toHaveLength(9);
  expect(counts).toMatchObject({ files: 2, brokenLines: 3, unreadableFiles: 1 });
});
