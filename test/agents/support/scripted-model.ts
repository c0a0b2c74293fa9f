import http from "node:http";
import path from "node:path";
import { ROOT } from "../../support/sandbox.ts";

export const AGENTS_FOLDER = path.join(ROOT, ".cache/agents");
export const agentProgram = (name) => path.join(AGENTS_FOLDER, "node_modules/.bin", name);
/** For the agents that run on Node: less time in the optimiser and the garbage collector. */
export const NODE_OPTIONS = `--max-semi-space-size=128 --require "${path.join(import.meta.dirname, "short-lived.cjs")}"`;
export const NO_INPUT = ["ignore", "pipe", "pipe"];

/** The tool calls that the "model" makes, one per turn, and what came back from each. */
export class Script {
  calls = [];
  /** The body of every request that the agent sent to the model. */
  requests = [];
  finished = false;

  /**
   * A step is a command, a whole tool input, or a function from the calls so far to one of these.
   * An input's `$tool` names a tool other than the shell.
   */
  constructor(private steps) {}

  get current() {
    return this.calls.at(-1);
  }

  next() {
    const step = this.steps[this.calls.length];
    this.finished = step === undefined;
    if (this.finished) return undefined;
    const given = typeof step === "function" ? step(this.calls) : step;
    const { $tool: tool, ...input } = typeof given === "string" ? { command: given } : given;
    const id = `toolu_${crypto.randomUUID().replaceAll("-", "")}`;
    this.calls.push({ id, tool, input, prompted: false });
    return this.current;
  }
}

/** Serves a model's API on loopback while `use` runs. `respond` gets each POST's URL, its parsed body and the response. */
export async function withModel(script, respond, use) {
  const server = http.createServer(async (request, response) => {
    const chunks = await request.toArray();
    if (request.method !== "POST") return response.writeHead(404).end("{}");
    const body = JSON.parse(Buffer.concat(chunks).toString() || "{}");
    script.requests.push(body);
    response.setHeader("content-type", "application/json");
    respond(request.url, body, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    return await use(`http://127.0.0.1:${server.address().port}`);
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

export function sendEvents(response, events, { named = false } = {}) {
  response.setHeader("content-type", "text/event-stream");
  const frame = (event) => `${named ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  response.end(events.map(frame).join(""));
}

/** Waits for an agent to end, and fails with what it printed if it never got through the script. */
export async function finish(child, script) {
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (printed += chunk));
  const timer = setTimeout(() => child.kill("SIGKILL"), 200_000);
  const status = await new Promise((resolve) => child.on("close", resolve));
  clearTimeout(timer);
  if (!script.finished) throw new Error(`the agent ended early with ${status}:\n${printed}`);
  return printed;
}

/** `asked`, `denied` or `ran`, for comparing sessions with and without rtk. */
export const outcomeOf = (call) => (call.prompted ? "asked" : call.refused ? "denied" : "ran");
