import fc from "fast-check";
import { expect, test } from "vitest";
import { groupedMatches, withoutEcho, withoutJsonWhitespace } from "../../src/compact/tool-results.ts";
import { recorded } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

const CONFIG = "~/.config/rtk/config.toml";
const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");
const MATCHES = numbered(20, (n) => `src/shop/cart.ts:${n}:  total += ${n};`);
const ROWS = JSON.stringify(
  Array.from({ length: 20 }, (_, id) => ({ id, name: "a  b" })),
  null,
  2,
);

const claude = (box, name, changes, options) =>
  box.hook("claude", recorded(box, `claude.PostToolUse.${name}`, changes), options)?.hookSpecificOutput
    .updatedToolOutput;
const grep = (box, tool_input = {}, options = {}) =>
  claude(
    box,
    "Grep.content",
    { tool_input, tool_response: { mode: "content", content: MATCHES, numLines: 20 } },
    options,
  );

test("Grep's matches are grouped under their file, and the saving is recorded", () => {
  const box = sandbox();
  const { content, ...others } = grep(box);
  expect(content.trim()).toBe(`src/shop/cart.ts:\n${numbered(20, (n) => `${n}:  total += ${n};`)}`);
  expect(others).toEqual({ mode: "content", numLines: 20 });
  expect(box.rtk(["gain"]).stdout).toMatch(/^Grep +1 /m);
});

test("a match in a huge line stays whole, since there is nothing to recall", () => {
  const huge = "var a=1;".repeat(1000);
  expect(groupedMatches(`${MATCHES}\nsrc/app.min.js:1:${huge}`, false)).toContain(huge);
});

test("a file read and a search of one file stay exact", () => {
  const box = sandbox();
  box.write("errors.log", MATCHES);
  expect(grep(box, { path: "errors.log" })).toBeUndefined();
  expect(claude(box, "Read", { tool_response: { type: "text", file: { content: MATCHES } } })).toBeUndefined();
});

test.each([
  [CONFIG, "[tools]\nsearches = false"],
  [".claude/settings.json", '{"hooks":{"PostToolUse":[{"matcher":"Grep","hooks":[{"command":"./redact"}]}]}}'],
])("searches are left alone with this %s", (file, text) => {
  const box = sandbox();
  expect(grep(box, {}, { env: { RTK_DISABLED: "1" } })).toBeUndefined();
  box.write(file, text);
  expect(grep(box)).toBeUndefined();
});

test("an MCP result loses its JSON whitespace only on a chosen server, and never if it may be a file", () => {
  const box = sandbox();
  const image = { type: "image", source: { data: "AAAA" } };
  const mcp = (changes) => claude(box, "mcp", { tool_response: [{ type: "text", text: ROWS }, image], ...changes });
  expect(mcp()).toBeUndefined();
  box.write(CONFIG, '[tools]\nmcp_servers = ["s"]');
  expect(mcp()).toEqual([{ type: "text", text: JSON.stringify(JSON.parse(ROWS)) }, image]);
  expect(mcp({ mcp_server: { name: "other" } })).toBeUndefined();
  expect(mcp({ tool_name: "mcp__s__get_file_contents" })).toBeUndefined();
  expect(mcp({ tool_input: { path: "package.json" } })).toBeUndefined();
});

test("JSON keeps every character but the whitespace between its tokens", () => {
  expect(withoutJsonWhitespace('{ "b": 12345678901234567890, "1": 1.0,\r\n\t"b": "\\u0020 \\\\" }')).toBe(
    '{"b":12345678901234567890,"1":1.0,"b":"\\u0020 \\\\"}',
  );
  expect(withoutJsonWhitespace('{ "cut": ')).toBe('{ "cut": ');
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue()),
      (value) => withoutJsonWhitespace(JSON.stringify(value, null, 2)) === JSON.stringify(value),
    ),
    { seed: 13 },
  );
});

test("an echo keeps the lines around an edit, and any line that differs from what the model wrote", () => {
  const written = numbered(20, (n) => `line ${n}`);
  expect(withoutEcho(`above\n${written.replace("line 10\n", "changed\n")}\nbelow`, written)).toBe(
    "above\nline 1\n[7 lines as you wrote them]\nline 9\nchanged\nline 11\n[8 lines as you wrote them]\nline 20\nbelow",
  );
});

test("Gemini's echo is folded only on request", () => {
  const box = sandbox();
  const content = numbered(100, (n) => `export const value${n} = ${n};`);
  const payload = recorded(box, "gemini.AfterTool.write_file", { tool_input: { file_path: "new.txt", content } });
  payload.tool_response.llmContent = `Here is the updated code:\n${content}`;
  expect(box.hook("gemini", payload)).toBeUndefined();
  box.write(CONFIG, "[tools]\nedits = true");
  const { file_path } = box.hook("gemini", payload).hookSpecificOutput.tailToolCallRequest.args;
  expect(box.read(file_path)).toContain("value1 = 1;\n[98 lines as you wrote them]\nexport const value100");
});
