import path from "node:path";
import { chatApi } from "./chat-api.ts";
import { AGENTS_FOLDER, agentProgram, finish, NO_INPUT, Script, withModel } from "./scripted-model.ts";

export const copilotEnvironment = (url) => ({
  COPILOT_OFFLINE: "true",
  COPILOT_AUTO_UPDATE: "false",
  COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
  COPILOT_MODEL: "gpt-4.1",
  // Copilot unpacks itself here, which takes seconds.
  XDG_CACHE_HOME: path.join(AGENTS_FOLDER, "unpacked"),
});

export const copilotApi = (script) =>
  chatApi(script, { tool: "bash", refusal: /^(?![\s\S]*<shellId)/, defaults: { description: "step" } });

/** One headless session of the real Copilot CLI. */
export async function driveCopilot(box, steps, { args = ["--allow-all-tools"], turn = ["-p", "go"] } = {}) {
  const script = new Script(steps);
  await withModel(script, copilotApi(script), async (url) => {
    const child = box.start(agentProgram("copilot"), [...args, ...turn], {
      env: copilotEnvironment(url),
      stdio: NO_INPUT,
    });
    script.printed = await finish(child, script);
  });
  for (const call of script.calls) call.prompted = call.result?.includes("no interactive user");
  return script;
}
