import type { HookEntry, Installer, RegisteredHook } from "../../../init/core/installer.ts";
import { targetIn } from "../../../init/core/target.ts";
import { UNKNOWN_TOOL } from "../../../init/core/tool-entries.ts";
import type { HookContext } from "../../../protocols/protocol.ts";
import type { Route } from "../../config/config.ts";
import { readAgentSettings } from "../../routes/agent-settings.ts";
import { meetsOtherHook } from "../../routes/replacement.ts";
import { error, type Finding, warning } from "./finding.ts";
import { type Trial, tryHook } from "./hook-trial.ts";
import { isThisProgram } from "./machine.ts";
import type { Registration } from "./registrations.ts";

export const initCommand = (agent: string, project?: string): string =>
  `rtk init --agent ${agent}${project ? ` --project (in ${project})` : ""}`;

/** Whether the registered hooks are the ones needed, and work. */
export async function checkHooks(
  registrations: readonly Registration[],
  installer: Installer,
  context: HookContext,
): Promise<{ route: Route; trials: Trial[]; findings: Finding[] }> {
  const { route: usual, sessionRoute, lifecycle } = context.protocol.capabilities;
  const hooks = registrations.flatMap((file) => file.hooks).filter((hook) => !hook.superseded);
  const checksIn = context.config.route === "auto" && hooks.some(({ name }) => name === lifecycle.sessionStart);
  const route = (checksIn && sessionRoute) || usual;

  const wanted = (installer.files(targetIn(undefined))[0]?.hooks?.wanted ?? []).flatMap(
    ({ name, tools }): HookEntry[] => tools?.map((tool) => ({ name, matcher: tool })) ?? [{ name }],
  );
  const missing = wanted.filter((entry) => !hooks.some((hook) => fires(hook, entry)));
  const findings: Finding[] = [];
  if (missing.length > 0) {
    const isVital = missing.some(
      (entry) => entry === wanted[0] || (route === "after" && entry.matcher === wanted[0]?.matcher),
    );
    const names = [...Map.groupBy(missing, ({ name }) => name)].map(([name, entries]) =>
      entries[0]?.matcher ? `${name} on ${entries.map(toolIn).join("|")}` : name,
    );
    const cost =
      !isVital && missing.some(({ matcher }) => matcher) ? " Undo may miss a call, or take back more than one." : "";
    const fix = `Run: ${initCommand(context.agent, registrations[0]?.project)}`;
    findings.push((isVital ? error : warning)({ problem: `rtk has no hook for ${names.join(", ")}.${cost}`, fix }));
  }
  findings.push(...(await checkRules(route, context)));

  const trials: Trial[] = [];
  for (const file of registrations) {
    for (const [command, [hook]] of Map.groupBy(file.hooks, ({ command }) => command)) {
      const fix = hook?.usersOwn ? "Correct that command: it is your own." : fixFor(file, context.agent);
      if (hook?.superseded) {
        findings.push(error({ problem: `${file.path} still runs the Rust rtk's hook: ${command}`, fix }));
      } else if (installer.probe) {
        const trial = tryHook(command, file, installer.probe);
        trials.push(trial);
        findings.push(...judge(trial, file.path, fix));
      }
    }
  }
  return { route, trials, findings };
}

const toolIn = ({ matcher }: HookEntry): string | undefined => (matcher === UNKNOWN_TOOL ? "other tools" : matcher);

/** Some of the agent's settings make rtk stand aside. */
async function checkRules(route: Route, context: HookContext): Promise<Finding[]> {
  const { unreadable, blocksAfterRoute, otherHooks } = await readAgentSettings(context);
  if (unreadable.length > 0) {
    return unreadable.map((path) =>
      (route === "shell" ? warning : error)({
        problem: `rtk cannot tell the permission rules in ${path}, so it stands aside wherever one could matter.`,
        fix: "Correct the file's syntax, and name no further policy files in it.",
      }),
    );
  }
  const tools = context.protocol.capabilities.afterRouteTools;
  if (route === "after" && !blocksAfterRoute && tools && meetsOtherHook(otherHooks, tools.shell, tools.read)) {
    const problem = `nothing is compacted: another hook runs after ${tools.shell} or on ${tools.read}, and rtk would get in its way.`;
    return [warning({ problem, fix: `Narrow that hook's matcher, or set route = "rewrite" in rtk's config.` })];
  }
  const problem =
    "nothing is compacted: the route needs the agent's tool for reading files, which your rules restrict.";
  const fix = `Allow that tool, or set route = "rewrite" in rtk's config.`;
  return route === "after" && blocksAfterRoute ? [error({ problem, fix })] : [];
}

function fixFor({ target, variables, project }: Registration, agent: string): string {
  if (target) return `Run: ${initCommand(agent, project)}`;
  return variables ? "Install the plugin or extension again." : `Remove that entry, and run: ${initCommand(agent)}`;
}

function fires({ name, matcher }: RegisteredHook, wanted: HookEntry): boolean {
  if (name !== wanted.name) return false;
  if (!wanted.matcher || !matcher || matcher === "*" || matcher === wanted.matcher) return true;
  try {
    return new RegExp(matcher).test(wanted.matcher);
  } catch {
    return false;
  }
}

function judge({ command, binary, fellBack, answers }: Trial, path: string, fix: string): Finding[] {
  if (answers && binary && !isThisProgram(binary))
    return [warning({ problem: `the hook in ${path} runs another rtk than this one: ${binary}`, fix })];
  if (answers && fellBack)
    return [
      warning({
        problem: `the hook in ${path} names an executable that is missing, and falls back on ${binary}.`,
        fix,
      }),
    ];
  if (answers) return [];
  if (!binary) return [error({ problem: `the hook in ${path} names an executable that is missing: ${command}`, fix })];
  if (answers === null)
    return [warning({ problem: `the hook in ${path} was not tried, as it runs another program: ${binary}`, fix })];
  const other = isThisProgram(binary) ? "" : `, and ${binary} is not this rtk`;
  return [error({ problem: `the hook in ${path} gives no valid answer${other}: ${command}`, fix })];
}
