import type { Decision } from "../../protocols/decision.ts";
import type { HookContext } from "../../protocols/protocol.ts";
import type { McpTool, ToolCall } from "../../protocols/tool-call.ts";
import { guarded } from "../policy/guard.ts";
import { linesInArguments } from "../policy/tool-arguments.ts";
import { quote } from "../system/quote.ts";
import { pendingCommand, readAgentsLine } from "./before-command.ts";

type Stop = Extract<Decision, { action: "ask" | "deny" }>;

/** The guard's question or denial, if it has one, about the statements and shell lines in an MCP tool's arguments. */
export async function judgeArguments(mcp: McpTool, call: ToolCall, context: HookContext): Promise<Stop | undefined> {
  const lines = linesInArguments(mcp, call.input);
  if (lines.length === 0) return undefined;
  // Each gets a shell of its own, so that a syntax error in one hides nothing in the next.
  const line = readAgentsLine(lines.map((text) => `sh -c ${quote(text)}`).join("\n"), context, call.sessionId);
  const pending = pendingCommand(line, call, context, "none");
  const typed = `${call.tool} ${JSON.stringify(call.input)}`;
  const decision = await guarded(
    { ...pending, canRewrite: false, consentTo: (request) => pending.consentTo({ ...request, line: typed }) },
    async () => ({ action: "pass", reason: "no rule stops it", rulings: [] }),
  );
  return decision.action === "ask" || decision.action === "deny" ? decision : undefined;
}
