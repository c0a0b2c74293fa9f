import { AGENTS } from "../../../protocols/agents.ts";
import { isRunning, pidOf } from "../../system/processes.ts";
import { featuresOn } from "../switches.ts";
import { terminalOf } from "./agent-process.ts";
import { ownPane, Pane } from "./pane.ts";
import { dropRequest, requestFor } from "./requests.ts";
import { submit, type Terminal } from "./submit.ts";
import { viewOf } from "./view.ts";

const NOTICE = "[rtk self] Your command was typed. Go on with your task.";

/** The detached half of `rtk self`. */
export async function runWorker(): Promise<void> {
  await Bun.stdin.text();
  const request = requestFor(ownPane());
  const screen = request && (await AGENTS.get(request.agent)?.protocol())?.capabilities.screen;
  if (!screen || pidOf(request.worker) !== process.pid) return;
  const pane = new Pane(request.pane);
  const terminal: Terminal = {
    look() {
      if (!isRunning(request.host) || !featuresOn(request.cwd, request.agent).includes("self"))
        throw new Error("no longer wanted");
      const view = viewOf(pane.capture(), screen);
      return terminalOf(request.host).hasKeyboard && !pane.isHeld ? view : { ...view, state: "hidden" };
    },
    type: (text) => pane.type(text),
    sleep: Bun.sleep,
    now: () => performance.now(),
  };
  try {
    const failure = await submit(request.text, NOTICE, terminal);
    if (failure) pane.tellUser(`rtk self gave up: ${failure}`);
  } finally {
    if (requestFor(request.pane)?.worker === request.worker) dropRequest(request);
  }
}
