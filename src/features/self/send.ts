import type { Screen } from "../../../protocols/screen.ts";
import type { Config } from "../../config/config.ts";
import { loadConfig, withoutFault } from "../../config/load.ts";
import { UserError } from "../../system/errors.ts";
import { isRunning, processAt } from "../../system/processes.ts";
import { matchesWildcards } from "../../system/wildcards.ts";
import { requireFeature } from "../switches.ts";
import { findAgentProcess } from "./agent-process.ts";
import { ownPane, Pane } from "./pane.ts";
import { requestFor, saveRequest } from "./requests.ts";

/** Agents fold a longer input away as a paste, and it could then not be checked on the screen. */
const MAX_LENGTH = 500;

/** `rtk self TEXT`: checks the request, and leaves it with a detached worker. */
export async function sendToSelf(text: string): Promise<void> {
  const pane = ownPane();
  requireFeature("self");
  if (text.trim() === "" || /[\p{Cc}\p{Zl}\p{Zp}]/u.test(text) || text.length > MAX_LENGTH)
    throw new UserError(`give one line of at most ${MAX_LENGTH} characters, with no control characters.`);
  const { agent, screen, host } = await findAgentProcess(new Pane(pane).terminal);
  requireFeature("self", agent);
  const cwd = process.cwd();
  const allowed = allowList(withoutFault(await loadConfig(cwd)), screen);
  if (!allowed.some((pattern) => matchesWildcards(pattern, text)))
    throw new UserError(`that is not on the user's list (self.allow), which has: ${allowed.join(", ") || "nothing"}`);
  const earlier = requestFor(pane);
  if (earlier && isRunning(earlier.worker))
    throw new UserError(`${earlier.text} is still waiting to be typed. End your turn.`);

  // The worker starts once its stdin closes, and does nothing unless the request names it.
  const child = Bun.spawn([process.execPath, "self", "--worker"], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const worker = processAt(child.pid)?.id;
  const saved = worker && saveRequest({ text, agent, cwd, pane, host, worker });
  child.stdin.end();
  child.unref();
  if (!saved) throw new UserError("cannot store the request: no data folder can be written.");
  console.log(`${text} will be typed once your turn has ended, so end it now. A notice to go on will follow.`);
}

export const allowList = (config: Config, screen: Screen): string[] => config.self.allow ?? [screen.compact];
