import { AGENTS } from "../../../protocols/agents.ts";
import type { Screen } from "../../../protocols/screen.ts";
import { baseName } from "../../command/call.ts";
import { UserError } from "../../system/errors.ts";
import { type ProcessId, pidOf, processAncestors, type RunningProcess } from "../../system/processes.ts";

/** The agent whose shell started this process, which must be the program on `terminal`. */
export async function findAgentProcess(terminal: string): Promise<{ agent: string; screen: Screen; host: ProcessId }> {
  const agents = await Promise.all(
    [...AGENTS].map(async ([agent, { shellVariable, protocol }]) => ({
      agent,
      marked: Boolean(shellVariable && process.env[shellVariable]),
      ...(await protocol()).capabilities,
    })),
  );
  const named = ({ argv }: RunningProcess): (typeof agents)[number] | undefined =>
    agents.find(({ program }) => program === programIn(argv));
  const isOnTerminal = ({ id }: RunningProcess): boolean => `/dev/${terminalOf(id).name}` === terminal;
  // An agent starts its shells away from its own terminal, so an agent that is met there is a nested one.
  const running = processAncestors().find((ancestor) => named(ancestor) || isOnTerminal(ancestor));
  const found = running && isOnTerminal(running) && (named(running) ?? agents.find(({ marked }) => marked));
  if (!found) throw new UserError("this was not started by the agent that runs in the tmux pane.");
  if (!found.screen) throw new UserError(`rtk does not know the screen of ${found.agent}, so it types nothing there.`);
  return { agent: found.agent, screen: found.screen, host: running.id };
}

/** A process's terminal, and whether keys typed there reach it. */
export function terminalOf(id: ProcessId): { name: string; hasKeyboard: boolean } {
  if (!Bun.which("ps")) throw new UserError("ps is not on the PATH.");
  const { stdout } = Bun.spawnSync(["ps", "-o", "stat=", "-o", "tty=", "-p", `${pidOf(id)}`]);
  const [state = "", name = ""] = stdout.toString().trim().split(/\s+/);
  return { name, hasKeyboard: state.includes("+") && !state.startsWith("T") };
}

/** For an interpreter, that is its script. */
function programIn(argv: readonly string[]): string | undefined {
  const [program, script] = argv.filter((word) => !word.startsWith("-")).map(baseName);
  return program === "node" || program === "bun" ? script : program;
}
