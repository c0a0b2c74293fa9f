import { stopGroup } from "../../system/processes.ts";
import type { Feature } from "../feature.ts";
import { featuresOn } from "../switches.ts";
import { allRequests, dropRequest } from "./requests.ts";
import { allowList } from "./send.ts";

export const self: Feature = {
  async sessionStart(_event, { config, protocol }) {
    const { screen } = protocol.capabilities;
    const allowed = screen && process.env.TMUX_PANE ? allowList(config, screen) : [];
    if (allowed.length === 0) return undefined;
    return `To send a command to your own prompt, run \`rtk self 'COMMAND'\` and end your turn. Allowed: ${allowed.join(", ")}`;
  },

  async stop() {
    const lines: string[] = [];
    for (const request of allRequests()) {
      if (featuresOn(request.cwd, request.agent).includes("self")) continue;
      if (await stopGroup(request.worker)) lines.push(`Stopped the rtk self worker of tmux pane ${request.pane.id}.`);
      dropRequest(request);
    }
    return lines;
  },
};
