import { chatApi } from "./chat-api.ts";
import { AGENTS_FOLDER, agentProgram, finish, NO_INPUT, Script, withModel } from "./scripted-model.ts";

const environment = (url) => ({
  SHELL: "/bin/bash",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  // A scripted session is too short to gain by Bun's optimising compilers.
  BUN_JSC_useDFGJIT: "0",
  BUN_JSC_useOMGJIT: "0",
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

const VERSIONS = {
  1: { program: agentProgram("opencode"), tool: "bash", flags: [], defaults: { description: "step" } },
  2: {
    program: `${AGENTS_FOLDER}/node_modules/@opencode/cli-${process.platform}-${process.arch}/bin/opencode`,
    tool: "shell",
    // Otherwise it leaves a service running.
    flags: ["--standalone"],
  },
};

/** One headless session of the real opencode. */
export async function driveOpencode(box, steps, { turn: [command, ...turn] = ["run", "go"], version = 1 } = {}) {
  const { program, tool, flags, defaults } = VERSIONS[version];
  const script = new Script(steps);
  const refusal = /^The user (rejected permission|has specified a rule)|^rtk (denied|blocked)|^\{"error"/;
  await withModel(script, chatApi(script, { tool, refusal, defaults }), async (url) => {
    const child = box.start(program, [command, ...flags, ...turn], { env: environment(url), stdio: NO_INPUT });
    script.printed = await finish(child, script);
  });
  for (const call of script.calls) call.prompted = /rejected permission|cannot ask the user/.test(call.result);
  return script;
}
