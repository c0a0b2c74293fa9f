import readline from "node:readline";
import { agentProgram, finish, Script, sendEvents, withModel } from "./scripted-model.ts";

export const claudeEnvironment = (url) => ({
  SHELL: "/bin/bash",
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
});

const textOf = (content) => (typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n"));

export const anthropicApi = (script) => (url, body, response) => {
  if (!url.includes("/v1/messages") || url.includes("count_tokens")) return response.end('{"input_tokens":1}');
  // Side requests, such as for a title, offer no tools.
  const mainTurn = body.tools?.length > 0;
  const blocks = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const result = script.current && blocks.find((block) => block.tool_use_id === script.current.id);
  if (result) {
    const text = textOf(result.content);
    Object.assign(script.current, { result: text, refused: !!result.is_error && !text.startsWith("Exit code") });
  }
  const call = mainTurn ? script.next() : undefined;
  const usage = { input_tokens: 10, output_tokens: 1 };
  const message = { id: `msg_${script.requests.length}`, type: "message", role: "assistant", model: body.model, usage };
  if (!body.stream) return response.end(JSON.stringify({ ...message, content: [{ type: "text", text: "done" }] }));
  const [block, delta] = call
    ? [
        { type: "tool_use", id: call.id, name: call.tool ?? "Bash", input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "done" },
      ];
  const events = [
    { type: "message_start", message: { ...message, content: [] } },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  sendEvents(response, events, { named: true });
};

/** One session of the real Claude Code in a sandbox, with a user who answers yes to every prompt. */
export async function driveClaude(box, steps, { mode = "default", args = [], env = {} } = {}) {
  const script = new Script(steps);
  await withModel(script, anthropicApi(script), (url) => {
    const streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
    const argv = ["-p", ...streams, "--permission-prompt-tool", "stdio", "--permission-mode", mode, ...args];
    const child = box.start(agentProgram("claude"), argv, {
      env: { ...claudeEnvironment(url), CLAUDE_CODE_TMPDIR: box.tmp, ...env },
    });
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    readline.createInterface(child.stdout).on("line", (line) => {
      const { type, request, request_id } = line.startsWith("{") ? JSON.parse(line) : {};
      if (type === "result") child.stdin.end();
      if (request?.subtype !== "can_use_tool") return;
      Object.assign(script.current, { prompted: true, promptReason: request.decision_reason });
      const response = { behavior: "allow", updatedInput: request.input };
      send({ type: "control_response", response: { subtype: "success", request_id, response } });
    });
    send({ type: "user", message: { role: "user", content: "go" } });
    return finish(child, script);
  });
  return script;
}
