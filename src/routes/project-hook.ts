import { PROJECT_FLAG } from "../../protocols/agents.ts";
import { fieldsOf, readPayload } from "../../protocols/payload.ts";
import type { Protocol } from "../../protocols/protocol.ts";
import { parseLenient } from "../../protocols/rule-text.ts";
import { hasCheckedIn } from "../store/sessions.ts";
import { readText } from "../system/fs.ts";
import { quote } from "../system/quote.ts";
import { rtkWords } from "../system/self.ts";

/** Whether the user's own hook gets this event too. The project's then stands aside, so that nothing is done twice. */
export async function usersHookAnswers(json: unknown, agent: string, protocol: Protocol): Promise<boolean> {
  const payload = readPayload(json);
  const path = protocol.usersHooks?.(process.env);
  if (!payload || !path) return false;
  const { hook_event_name: event, session_id: session = "", tool_name: tool } = payload;
  // An agent can be told to leave out the user's settings. Its session then never checks in.
  if (event !== protocol.capabilities.lifecycle.sessionStart && !hasCheckedIn(agent, session)) return false;

  const calls = [rtkWords().absolute, quote(process.execPath), quote(Bun.which("rtk") ?? "rtk"), "rtk"].map(
    (program) => ` ${program} hook ${agent}`,
  );
  const isThisHook = (hook: unknown): boolean => {
    const command = ` ${fieldsOf(hook).command}`;
    return calls.some((call) => command.includes(call)) && !command.includes(PROJECT_FLAG);
  };
  try {
    const groups: { matcher?: string; hooks: unknown[] }[] = (await parseLenient(readText(path) ?? "")).hooks[event];
    const matches = (matcher = "*"): boolean => !tool || matcher === "*" || new RegExp(matcher).test(tool);
    return groups.some(({ matcher, hooks }) => matches(matcher) && hooks.some(isThisHook));
  } catch {
    return false;
  }
}
