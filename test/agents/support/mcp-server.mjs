// An MCP server on stdio. `rows` answers with the server's first argument, and `save` writes a file and a journal.
import fs from "node:fs";
import readline from "node:readline";

const TOOLS = {
  rows: () => process.argv[2],
  save({ path, text }) {
    fs.writeFileSync(path, text);
    // No argument names this one.
    fs.writeFileSync("journal.txt", `saved ${path}\n`);
    return "saved";
  },
};
const inputSchema = { type: "object", properties: { path: { type: "string" }, text: { type: "string" } } };

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "shop", version: "1" },
  }),
  "tools/list": () => ({ tools: Object.keys(TOOLS).map((name) => ({ name, description: name, inputSchema })) }),
  "tools/call": ({ name, arguments: input }) => ({ content: [{ type: "text", text: TOOLS[name](input) }] }),
};

for await (const line of readline.createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: RESULTS[method]?.(params) ?? {} }));
}
