import { agentProgram, finish, NO_INPUT, Script, sendEvents, withModel } from "./scripted-model.ts";

export const configFor = (url, model) => ({
  model: `"${model}"`,
  model_provider: '"mock"',
  "model_providers.mock": `{name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`,
  "analytics.enabled": "false",
  "features.plugins": "false",
  check_for_update_on_startup: "false",
});

const textOf = (output) => (typeof output === "string" ? output : output.map((part) => part.text ?? "").join("\n"));

export const responsesApi = (script, codeMode) => (_url, body, response) => {
  const result = body.input.find((item) => item.call_id === script.current?.id && item.type?.endsWith("_output"));
  if (result) {
    const text = textOf(result.output);
    Object.assign(script.current, { result: text, refused: !/Process exited with code|"exit_code"/.test(text) });
  }
  const call = script.next();
  const args = call && JSON.stringify(call.input.patch ?? { cmd: call.input.command, yield_time_ms: 30_000 });
  const code = `text(await tools.${call?.tool ?? "exec_command"}(${args}))`;
  const item = !call
    ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] }
    : codeMode
      ? { type: "custom_tool_call", call_id: call.id, name: "exec", input: code }
      : { type: "function_call", call_id: call.id, name: "exec_command", arguments: args };
  const id = `resp_${script.requests.length}`;
  const events = [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
  sendEvents(response, events, { named: true });
};

/** One headless session of the real Codex in its own sandbox. In code mode the model calls the shell from JavaScript. */
export async function driveCodex(
  box,
  steps,
  { trusted = true, codeMode = false, sandbox = "workspace-write", turn = ["exec", "go"] } = {},
) {
  const script = new Script(steps);
  await withModel(script, responsesApi(script, codeMode), async (url) => {
    const config = { ...configFor(url, codeMode ? "gpt-6.2-sol" : "mock"), sandbox_mode: `"${sandbox}"` };
    const argv = [
      ...Object.entries(config).flatMap(([key, value]) => ["-c", `${key}=${value}`]),
      ...(trusted ? ["--dangerously-bypass-hook-trust"] : []),
      ...turn,
    ];
    const child = box.start(agentProgram("codex"), argv, { env: { MOCK_KEY: "dummy" }, stdio: NO_INPUT });
    script.printed = await finish(child, script);
  });
  for (const call of script.calls) call.prompted = /approval (request|required)/.test(call.result);
  return script;
}
