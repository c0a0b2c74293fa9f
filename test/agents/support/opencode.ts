import { chatApi } from "./chat-api.ts";
import { agentProgram, finish, NO_INPUT, Script, withModel } from "./scripted-model.ts";

const environment = (url) => ({
  SHELL: "/bin/bash",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  npm_config_offline: "true",
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    model: "mock/mock",
    provider: {
      mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1`, apiKey: "x" }, models: { mock: {} } },
    },
    snapshot: false,
    // A headless run refuses every prompt, and would end at the first.
    experimental: { continue_loop_on_deny: true },
  }),
});

/** One headless session of the real opencode. */
export async function driveOpencode(box, steps, { turn = ["run", "go"] } = {}) {
  const script = new Script(steps);
  const refusal = /^The user (rejected permission|has specified a rule)|^rtk (denied|blocked)/;
  await withModel(
    script,
    chatApi(script, { tool: "bash", refusal, defaults: { description: "step" } }),
    async (url) => {
      const child = box.start(agentProgram("opencode"), turn, { env: environment(url), stdio: NO_INPUT });
      script.printed = await finish(child, script);
    },
  );
  for (const call of script.calls) call.prompted = call.result?.includes("rejected permission");
  return script;
}
