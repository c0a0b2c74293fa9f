import { anthropicApi, claudeEnvironment } from "./claude.ts";
import { geminiEnvironment, googleApi, writeGeminiSettings } from "./gemini.ts";
import { agentProgram } from "./scripted-model.ts";
import { withTerminal } from "./terminal.ts";

export const MODELS = {
  claude: {
    api: anthropicApi,
    environment: (url) => ({ ...claudeEnvironment(url), TERM: "xterm-256color" }),
    args: ["--permission-mode", "default", "go"],
  },
  gemini: { api: googleApi, environment: geminiEnvironment, args: ["-m", "gemini-2.5-pro", "-i", "go"] },
};

/** Settings with which both agents start without their first-run dialogs. */
export function skipFirstRun(box) {
  // `rtk self` reads the screen, so it keeps its usual look.
  writeGeminiSettings(box, { ui: {} });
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
  return withTerminal(box, { script, api, argv: [agentProgram(agent), ...args], environment }, use);
}
