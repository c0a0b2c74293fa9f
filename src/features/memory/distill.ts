import { join } from "node:path";
import { AGENTS } from "../../../protocols/agents.ts";
import { inWritableStore } from "../../store/location.ts";
import { UserError } from "../../system/errors.ts";
import { mkdtempSync, rmSync, writeFileSync } from "../../system/fs.ts";
import type { Correction } from "./corrections.ts";
import { draftsIn, promptFor } from "./drafts.ts";
import { plainLine } from "./text.ts";

const TIMEOUT_MS = 180_000;
const MAX_REPLY_BYTES = 1 << 20;

export interface AgentCommand {
  program: string;
  args: string[];
  files?: Record<string, string>;
}

/** The command that has one of the agents draft the notes: the first that can, and is installed. */
export async function distillCommand(
  agents: readonly string[],
  corrections: readonly Correction[],
): Promise<AgentCommand> {
  const able: AgentCommand[] = [];
  for (const agent of agents) {
    const { program, headless } = (await AGENTS.get(agent)?.protocol())?.capabilities ?? {};
    if (program && headless?.textOnly) able.push({ program, ...headless.textOnly(promptFor(corrections)) });
  }
  const run = able.find(({ program }) => Bun.which(program)) ?? able[0];
  if (!run) throw new UserError(`rtk cannot draft notes with ${agents.join(" or ")}. Choose another with --agent.`);
  return run;
}

/** Runs that command and gives its draft for each id. Agents end with 0 after an API error, so only the reply counts. */
export async function distill(
  { program, args, files = {} }: AgentCommand,
  ids: readonly string[],
): Promise<Map<string, string>> {
  if (!Bun.which(program)) throw new UserError(`${program} is not on the PATH. Choose another agent with --agent.`);
  // Not in the project, whose own hooks a headless agent would run unasked.
  const cwd = inWritableStore("memory-scratch-v1", (folder) => mkdtempSync(join(folder, "distill-")));
  if (!cwd) throw new UserError("cannot run the agent: no data folder can be written.");
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const child = Bun.spawn([program, ...args], {
      cwd,
      // With rtk's hooks on, the run would count as a conversation and could be given inbox messages.
      env: { ...process.env, PWD: cwd, RTK_HOOK_ENABLED: "0" },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: TIMEOUT_MS,
      killSignal: "SIGKILL",
      maxBuffer: MAX_REPLY_BYTES,
    });
    const [reply, errors] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    const drafts = draftsIn(reply, ids);
    if (drafts.size > 0) return drafts;
    const said = plainLine(reply.trim() ? reply : errors).slice(-300) || "nothing";
    throw new UserError(`${program} drafted no note; without --distill, rtk words them itself. It said: ${said}`);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
