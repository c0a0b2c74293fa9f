import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import readline from "node:readline";
import { expect, onTestFinished, vi } from "vitest";
import { RTK, sandbox } from "../../support/sandbox.ts";

export const until = (check, timeout = 40_000) => vi.waitFor(check, { timeout, interval: 100 });

/** A sandbox with the inbox on. Its uninstall ends what the test started. */
export function inboxIn(box = sandbox(), { config = "", agents = [] } = {}) {
  box.write("~/.config/rtk/config.toml", config);
  const named = agents.flatMap((agent) => ["--agent", agent]);
  expect(box.rtk(["init", "--with", "inbox", ...named]).stderr).toBe("");
  onTestFinished(() => box.rtk(["init", "--uninstall", ...named]));
  return box;
}

/** The command lines of the processes that have the sandbox's home. Linux only. */
export const processesOf = (box) =>
  fs.readdirSync("/proc").flatMap((pid) => {
    try {
      const ours = fs.readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`HOME=${box.home}`);
      return ours ? fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim() : [];
    } catch {
      return [];
    }
  });

const HOST = `require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { command, input } = JSON.parse(line);
  const { stdout } = require("node:child_process").spawnSync("sh", ["-c", command + " 2>&1; true"], { input, encoding: "utf8" });
  console.log(JSON.stringify(stdout));
});`;
const TURN_END = { claude: "Stop", gemini: "AfterAgent" };

/** A process that runs hooks and commands as an agent does, so that it can be told from others and can end. */
export async function startHost(box, id, { agent = "claude", cwd = box.cwd, args = [], env = {} } = {}) {
  box.write("~/host.cjs", HOST);
  const child = box.start(process.execPath, [box.path("~/host.cjs"), ...args], { cwd, env });
  onTestFinished(() => child.kill());
  const answers = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const transcript = box.path(`~/${id}.jsonl`);
  const host = {
    transcript,
    async run(command, input = "") {
      child.stdin.write(`${JSON.stringify({ command, input })}\n`);
      return JSON.parse((await answers.next()).value);
    },
    async hook(event, fields = {}) {
      const payload = { hook_event_name: event, session_id: id, cwd, transcript_path: transcript, ...fields };
      return JSON.parse((await host.run(`${RTK} hook ${agent}`, JSON.stringify(payload))) || "{}");
    },
    /** The text that the model gets next; undefined if the turn ends. */
    async endTurn(fields) {
      const { decision, reason } = await host.hook(TURN_END[agent], fields);
      expect(decision).toBe(reason && "block");
      return reason;
    },
    nextMessage: () => vi.waitUntil(() => host.endTurn(), { timeout: 40_000, interval: 100 }),
    async end() {
      child.kill("SIGKILL");
      await once(child, "exit");
    },
  };
  return Object.assign(host, { started: await host.hook("SessionStart") });
}

export const TOKEN = "token-made-for-this-test";

/** A team channel on loopback. `answer` may deal with a request itself, and then returns true. */
export async function startChannel(answer = () => false) {
  const channel = { connections: [], replies: [] };
  const server = http.createServer(async (request, response) => {
    const { method, headers } = request;
    if (method === "POST") channel.replies.push({ headers, ...JSON.parse(Buffer.concat(await request.toArray())) });
    else channel.connections.push({ headers, response, at: Date.now() });
    if (answer(request, response)) return;
    if (method === "POST") response.end();
    else response.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 100\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(channel, {
    url,
    config: `[inbox.channel]\nurl = "${url}/events"\nreply_url = "${url}/reply"\ntoken_env = "TEAM_TOKEN"\n`,
    connected: (count = 1) => until(() => expect(channel.connections.length).toBeGreaterThanOrEqual(count)),
    emit: (frames) => channel.connections.at(-1).response.write(frames),
  });
}
