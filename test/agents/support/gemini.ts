import { agentProgram, finish, NO_INPUT, NODE_OPTIONS, Script, sendEvents, withModel } from "./scripted-model.ts";
import { withTerminal } from "./terminal.ts";

/** Without an auth type Gemini does not start against another base URL. */
export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  // Each frame of an animation draws the whole screen again.
  ui: { showSpinner: false },
};

export const writeGeminiSettings = (box, more = {}) =>
  box.write("~/.gemini/settings.json", JSON.stringify({ ...GEMINI_SETTINGS, ...more }, null, 2));

export const geminiEnvironment = (url) => ({
  SHELL: "/bin/bash",
  TERM: "xterm-256color",
  GOOGLE_GEMINI_BASE_URL: url,
  GEMINI_API_KEY: "dummy",
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  GEMINI_CLI_NO_RELAUNCH: "true",
  NODE_OPTIONS,
});

export const googleApi = (script) => (url, body, response) => {
  if (!/generateContent/i.test(url)) return response.end('{"totalTokens":1}');
  const streaming = url.includes("streamGenerateContent");
  const mainTurn = streaming && body.tools?.length > 0;
  const result =
    mainTurn && body.contents.at(-1).parts.find((part) => part.functionResponse)?.functionResponse.response;
  if (result && script.current)
    Object.assign(script.current, { result: result.error ?? result.output, refused: "error" in result });
  const call = mainTurn ? script.next() : undefined;
  const part = call
    ? { functionCall: { name: call.tool ?? "run_shell_command", args: call.input } }
    : { text: streaming ? "done" : "{}" };
  const reply = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP", index: 0 }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
  };
  if (streaming) sendEvents(response, [reply]);
  else response.end(JSON.stringify(reply));
};

/** One session of the real Gemini CLI in a sandbox: headless, or in its terminal UI with a user who always says yes. */
export async function driveGemini(
  box,
  steps,
  { mode = "default", terminal = false, args = [], env = {}, done = (script) => script.finished } = {},
) {
  const script = new Script(steps);
  const argv = ["-m", "gemini-2.5-pro", "--approval-mode", mode, ...args, terminal ? "-i" : "-p", "go"];
  const environment = (url) => ({ ...geminiEnvironment(url), ...env });
  if (terminal) {
    const session = { script, api: googleApi, argv: [agentProgram("gemini"), ...argv], environment };
    await withTerminal(box, session, async (ui) => {
      await ui.approveUntil(() => done(script));
      await ui.until(() => /✦ done/.test(ui.screen()));
      script.screen = ui.history();
    });
  } else {
    await withModel(script, googleApi(script), (url) =>
      finish(box.start(agentProgram("gemini"), argv, { env: environment(url), stdio: NO_INPUT }), script),
    );
  }
  return script;
}
