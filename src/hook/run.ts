import type { Answer, HookEvent, Protocol } from "../../protocols/protocol.ts";
import { AGENTS } from "../agents.ts";
import { isOn } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { beforeCommand } from "./before-command.ts";
import type { HookContext } from "./context.ts";

export const MAX_PAYLOAD_BYTES = 32 << 20;

/** `rtk hook <agent>`. Whatever goes wrong, it says nothing and ends with 0, so the command runs as typed. */
export async function runHook(agent: string): Promise<void> {
  try {
    const [payload, protocol] = await Promise.all([readPayload(), AGENTS.get(agent)?.protocol()]);
    const enabled = isOn(process.env.RTK_HOOK_ENABLED || "1");
    const event = enabled ? protocol?.parse(payload, process.env) : undefined;
    const answer = protocol && event && (await handle(agent, protocol, event));
    if (answer) console.log(JSON.stringify(answer.json));
  } catch {
    // Some agents show or act on a hook's stderr, so even that stays empty.
  }
}

async function readPayload(): Promise<unknown> {
  const bytes = await Bun.stdin.slice(0, MAX_PAYLOAD_BYTES + 1).bytes();
  return bytes.length > MAX_PAYLOAD_BYTES ? undefined : JSON.parse(new TextDecoder().decode(bytes));
}

async function handle(agent: string, protocol: Protocol, event: HookEvent): Promise<Answer | undefined> {
  const cwd = event.cwd || process.cwd();
  const context: HookContext = { agent, protocol, cwd, config: await loadConfig(cwd) };
  switch (event.kind) {
    case "before-command":
      return event.answer(await beforeCommand(event, context));
    case "after-command":
      return (await import("./after-command.ts")).afterCommand(event, context);
    case "session-start":
      return (await import("./session-start.ts")).sessionStart(event, context);
  }
}
