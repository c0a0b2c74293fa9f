import { AGENTS } from "../../protocols/agents.ts";
import type { Protocol } from "../../protocols/protocol.ts";
import type { ToolCall } from "../../protocols/tool-call.ts";
import { readCall, type StoredCall } from "../store/calls.ts";
import { logError } from "../store/error-log.ts";
import { follow, toBytes } from "../system/byte-paths.ts";
import { existsSync } from "../system/fs.ts";
import { endCall, noteOtherHooks } from "../undo/calls/end.ts";
import { pathsOf } from "../undo/loss/spelled.ts";
import { projectOf } from "../undo/projects.ts";
import { lossNotice } from "../undo/views/notice.ts";

/** Ends a call in each project in which it was begun. Gives a line for the user if it has destroyed their work. */
export async function endToolCall(
  call: ToolCall,
  begun: readonly StoredCall[],
  agent: string,
): Promise<string | undefined> {
  const protocol = await AGENTS.get(agent)?.protocol();
  const cwd = follow("/", toBytes(call.cwd ?? process.cwd()));
  const written = call.kind === "write" ? call.paths.flatMap((path) => pathsOf(cwd ?? "/", toBytes(path))) : [];
  const notices: string[] = [];
  for (const stored of begun) {
    try {
      const tellsUser = readCall(stored)?.settings.notices ?? true;
      const ended = endCall(stored, {
        inBackground: call.inBackground,
        written,
        standsIn: () => (cwd ? projectOf(cwd) : undefined),
      });
      const notice = ended && tellsUser && lossNotice(ended.step, `${undoCommandIn(protocol, call)} ${ended.id}`);
      if (notice) notices.push(notice);
      if (!ended || !protocol || call.kind === "shell") continue;
      const { otherHooks } = await (await import("./agent-settings.ts")).readAgentSettings({
        protocol,
        cwd: call.cwd ?? process.cwd(),
      });
      if (otherHooks.some((hook) => hook.when === "after" && hook.matches(call.tool))) noteOtherHooks(stored);
    } catch (error) {
      logError("taking a checkpoint", error);
    }
  }
  return notices.join("\n") || undefined;
}

function undoCommandIn(protocol: Protocol | undefined, { startedIn, cwd = process.cwd() }: ToolCall): string {
  const slash = protocol?.slashUndo?.(startedIn ?? cwd, process.env);
  return slash?.files.some((file) => existsSync(file))
    ? slash.command
    : (protocol?.capabilities.undoCommand ?? "rtk undo");
}
