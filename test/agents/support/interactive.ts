import { anthropicApi, claudeEnvironment } from "./claude.ts";
import { geminiEnvironment, googleApi, writeGeminiSettings } from "./gemini.ts";
import { agentProgram, withModel } from "./scripted-model.ts";
import { startInTerminal } from "./terminal.ts";

export const MODELS = {
  claude: {
    api: anthropicApi,
    environment: (url) => ({ ...claudeEnvironment(url), TERM: "xterm-256color" }),
    args: ["--permission-mode", "default", "go"],
  },
  gemini: { api: googleApi, environment: geminiEnvironment, args: ["-m", "gemini-2.5-pro", "-i", "go"] },
};

export const QUESTION = /Do you want to proceed|Allow once/;

/** Settings with which both agents start without their first-run dialogs. */
export function skipFirstRun(box) {
  writeGeminiSettings(box);
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ["dummy"], rejected: [] },
    projects: { [box.cwd]: { hasTrustDialogAccepted: true } },
  };
  box.write("~/.claude.json", JSON.stringify(state));
}

/** Runs the real agent's terminal UI in tmux, while `use` acts as its user. */
export function inTerminalUi(box, agent, script, use) {
  const { api, environment, args } = MODELS[agent];
  return withModel(script, api(script), async (url) => {
    const ui = startInTerminal(box, [agentProgram(agent), ...args], environment(url));
    await use(ui);
    await ui.close();
  });
}
