import { setTimeout as sleep } from "node:timers/promises";
import { agentProgram, finish, Script, sendEvents, withModel } from "./scripted-model.ts";
import { startInTerminal } from "./terminal.ts";

/** Without an auth type Gemini does not start against another base URL. */
export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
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
    ? { functionCall: { name: "run_shell_command", args: call.input } }
    : { text: streaming ? "done" : "{}" };
  const reply = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP", index: 0 }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
  };
  if (streaming) sendEvents(response, [reply]);
  else response.end(JSON.stringify(reply));
};

const QUESTION = /Allow execution of|Allow once/;

/** One session of the real Gemini CLI in a sandbox: headless, or in its terminal UI with a user who always says yes. */
export async function driveGemini(
  box,
  steps,
  { mode = "default", terminal = false, args = [], env = {}, done = (script) => script.finished } = {},
) {
  const script = new Script(steps);
  await withModel(script, googleApi(script), async (url) => {
    const argv = ["-m", "gemini-2.5-pro", "--approval-mode", mode, ...args, terminal ? "-i" : "-p", "go"];
    const environment = { ...geminiEnvironment(url), ...env };
    if (!terminal) {
      return finish(
        box.start(agentProgram("gemini"), argv, { env: environment, stdio: ["ignore", "pipe", "pipe"] }),
        script,
      );
    }
    const ui = startInTerminal(box, [agentProgram("gemini"), ...argv], environment);
    await ui.until(async () => {
      const call = script.current;
      if (!call || !QUESTION.test(ui.screen())) return done(script);
      // The previous call's prompt may still be on the screen.
      await sleep(1000);
      if (call !== script.current || call.result !== undefined || !QUESTION.test(ui.screen())) return false;
      call.prompted = true;
      ui.press("Enter");
    });
    await sleep(1000);
    script.screen = ui.screen();
    await ui.close();
  });
  return script;
}
