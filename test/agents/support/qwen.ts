import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { chatApi } from "./chat-api.ts";
import { AGENTS_FOLDER, agentProgram, finish, NODE_OPTIONS, Script, withModel } from "./scripted-model.ts";

const NODE_22 = path.join(AGENTS_FOLDER, "node22/bin");
export const QWEN_RUNS = Number.parseInt(process.versions.node, 10) >= 22 || fs.existsSync(NODE_22);

/** With its memory on, a background agent can take the scripted calls. */
const SETTINGS = {
  security: { auth: { selectedType: "openai" } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
  memory: { enableManagedAutoMemory: false },
};

export const writeQwenSettings = (box, more = {}) =>
  box.write("~/.qwen/settings.json", JSON.stringify({ ...SETTINGS, ...more }, null, 2));

export const qwenApi = (script) =>
  chatApi(script, { tool: "run_shell_command", refusal: /^(?!Command: )/, defaults: { is_background: false } });

export function qwenEnvironment(url, box) {
  const PATH = fs.existsSync(NODE_22) ? `${NODE_22}:${box.env.PATH}` : box.env.PATH;
  return {
    PATH,
    NODE_OPTIONS,
    QWEN_CODE_NO_RELAUNCH: "true",
    OPENAI_API_KEY: "dummy",
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_MODEL: "mock",
  };
}

/** One session of the real Qwen Code, with a user who answers yes to every prompt. `turn` runs it with no user. */
export async function driveQwen(box, steps, { mode = "yolo", turn = undefined } = {}) {
  const script = new Script(steps);
  await withModel(script, qwenApi(script), async (url) => {
    const env = qwenEnvironment(url, box);
    const streams = ["--input-format", "stream-json", "--output-format", "stream-json"];
    const child = box.start(agentProgram("qwen"), ["--approval-mode", mode, ...(turn ?? streams)], { env });
    if (turn) child.stdin.end();
    else actAsUser(child, script);
    script.printed = await finish(child, script);
  });
  return script;
}

function actAsUser(child, script) {
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  readline.createInterface(child.stdout).on("line", (line) => {
    const { type, request, request_id } = line.startsWith("{") ? JSON.parse(line) : {};
    if (type === "control_response") send({ type: "user", message: { role: "user", content: "go" } });
    if (type === "result") child.stdin.end();
    if (request?.subtype !== "can_use_tool") return;
    script.current.prompted = true;
    send({ type: "control_response", response: { subtype: "success", request_id, response: { behavior: "allow" } } });
  });
  send({ type: "control_request", request_id: "start", request: { subtype: "initialize" } });
}
