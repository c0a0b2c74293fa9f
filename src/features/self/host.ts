import { basename } from "node:path";
import type { Screen } from "../../../protocols/screen.ts";
import { AGENTS } from "../../agents.ts";
import { UserError } from "../../system/errors.ts";

export interface Running {
  pid: number;
  parent: number;
  /** Tells it from a later process with the same id. */
  started: string;
  terminal: string;
  /** Keys typed on its terminal reach it. */
  hasKeyboard: boolean;
  /** The names of its program and, for an interpreter, of its script. */
  names: string[];
}

/** The agent whose shell started this process, which must be the program on `terminal`. */
export async function findHost(terminal: string): Promise<{ agent: string; screen: Screen; process: Running }> {
  const agents = await Promise.all(
    [...AGENTS].map(async ([agent, { shellVariable, protocol }]) => ({
      agent,
      marked: Boolean(shellVariable && process.env[shellVariable]),
      ...(await protocol()).capabilities,
    })),
  );
  const named = ({ names }: Running) => agents.find(({ program }) => names.includes(program));
  let running = inspect(process.ppid);
  // Agents start their shells away from their own terminal. So does an agent start another agent.
  while (running && !named(running) && `/dev/${running.terminal}` !== terminal) running = inspect(running.parent);
  const host = running && (named(running) ?? agents.find(({ marked }) => marked));
  if (!running || !host || `/dev/${running.terminal}` !== terminal)
    throw new UserError("this was not started by the agent that runs in the tmux pane.");
  if (!host.screen) throw new UserError(`rtk does not know the screen of ${host.agent}, so it types nothing there.`);
  return { agent: host.agent, screen: host.screen, process: running };
}

/** Undefined once the process has ended. */
export function inspect(pid: number): Running | undefined {
  if (!Bun.which("ps")) throw new UserError("ps is not on the PATH.");
  const columns = ["ppid", "stat", "tty", "lstart", "args"].flatMap((name) => ["-o", `${name}=`]);
  const env = { PATH: process.env.PATH, LC_ALL: "C", TZ: "UTC" };
  const { stdout } = Bun.spawnSync(["ps", "-ww", ...columns, "-p", String(pid)], { env });
  const [parent, state = "Z", terminal = "", ...rest] = stdout.toString().trim().split(/\s+/);
  if (state.startsWith("Z")) return undefined;
  const words = rest.slice(5).filter((word) => !word.startsWith("-"));
  return {
    pid,
    parent: Number(parent),
    started: rest.slice(0, 5).join(" "),
    terminal,
    hasKeyboard: state.includes("+") && !state.startsWith("T"),
    names: words.slice(0, /(node|bun)$/.test(words[0] ?? "") ? 2 : 1).map((word) => basename(word)),
  };
}

export function stillRunning({ pid, started }: Pick<Running, "pid" | "started">): Running | undefined {
  const now = inspect(pid);
  return now?.started === started ? now : undefined;
}
