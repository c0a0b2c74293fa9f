import { fieldsOf, textOf } from "./payload.ts";
import type { Answer, ToolResult } from "./protocol.ts";
import { mcpToolNamed } from "./tool-call.ts";

/** The readers whose results `readResult` knows. */
export const RESULT_TOOLS = ["Grep", "Glob"];

type Result = Pick<ToolResult, "content" | "texts" | "answer">;

const replacedBy = (updatedToolOutput: unknown): Answer => ({
  json: { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } },
});

/** From a PostToolUse payload. Claude takes a new result only in the shape of the tool's own. */
export function readResult(tool: string, json: unknown): Result | undefined {
  const { tool_response: response, tool_input: input, mcp_server: server } = fieldsOf(json);
  if (tool === "Grep" || tool === "Glob") return readSearch(fieldsOf(response), fieldsOf(input));
  const mcp = mcpToolNamed(tool);
  if (!mcp || !Array.isArray(response)) return undefined;
  return {
    content: { kind: "mcp", ...mcp, server: textOf(fieldsOf(server).name) ?? mcp.server, input: fieldsOf(input) },
    texts: response.map((block) => textOf(fieldsOf(block).text) ?? ""),
    answer: (texts) => replacedBy(response.map((block, at) => (texts[at] ? { ...block, text: texts[at] } : block))),
  };
}

function readSearch(response: Record<string, unknown>, input: Record<string, unknown>): Result | undefined {
  const { content, filenames, mode } = response;
  if (typeof content === "string") {
    const withContext = ["-A", "-B", "-C", "context"].some((option) => input[option]);
    return {
      content: mode === "count" ? { kind: "paths" } : { kind: "matches", path: textOf(input.path) ?? ".", withContext },
      texts: [content],
      answer: ([text]) => replacedBy({ ...response, content: text }),
    };
  }
  if (!Array.isArray(filenames)) return undefined;
  return {
    content: { kind: "paths" },
    texts: [filenames.join("\n")],
    answer: ([text = ""]) => replacedBy({ ...response, filenames: text.split("\n") }),
  };
}
