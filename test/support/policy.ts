import { readLine } from "../../src/command/read.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { decide } from "../../src/policy/decide.ts";

/** The engine's decision for a line on the rewrite route, with no rules unless `settings` gives some. */
export const decisionFor = (
  command,
  { settings = {}, cwd = "/home/user/project", env = { HOME: "/home/user" }, ...request } = {},
) =>
  decide({
    line: readLine(command, cwd, env),
    cwd,
    env,
    canRewrite: true,
    route: "rewrite",
    config: DEFAULT_CONFIG,
    rtk: { usual: "rtk", absolute: "/opt/rtk" },
    settings: async () => ({ rules: [], functions: [], blocksAfterRoute: false, ...settings }),
    ...request,
  });

/** The line that would run. */
export const rewritten = async (command, options) => (await decisionFor(command, options)).command ?? command;
