import type { Answer, Protocol, UndoRequest } from "../../protocols/protocol.ts";
import { isFirstAnswer } from "../store/sessions.ts";

/** Runs `rtk undo` for a user who has asked for it in the agent's prompt, and shows what it printed. */
export function answerUndoRequest(request: UndoRequest, agent: string, protocol: Protocol): Answer | undefined {
  const { sessionId, promptId, cwd = process.cwd() } = request;
  // A user's hook and a project's may both get the prompt, and a second undo would take back one more step.
  if (sessionId && promptId && !isFirstAnswer(agent, sessionId, promptId)) return undefined;
  const args = splitWords(request.args);
  if (args.includes("--purge")) return request.answer("To delete the history, run rtk undo --purge in a terminal.");

  const { sessionVariable } = protocol.capabilities;
  const env = { ...process.env, ...(sessionVariable && { [sessionVariable]: sessionId }) };
  try {
    const { stdout, stderr } = Bun.spawnSync([process.execPath, "undo", ...args], { cwd, env });
    return request.answer(`${stdout}${stderr}`.trimEnd() || "rtk undo had nothing to say.");
  } catch {
    return request.answer(`rtk undo cannot start in ${cwd}. Run it in a terminal.`);
  }
}

/** Spaces part the words, and quotes around a word or a value keep it together. Nothing is expanded. */
const splitWords = (text: string): string[] =>
  [...text.matchAll(/(-[\w-]+=)?(?:"([^"]*)"|'([^']*)')(?!\S)|\S+/g)].map(([word, option = "", double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? word : option + quoted;
  });
