import { setTimeout as sleep } from "node:timers/promises";
import type { AgentContext, Installer } from "../../../init/core/installer.ts";
import { stateOf } from "../../../init/core/status.ts";
import { targetIn } from "../../../init/core/target.ts";
import { installerOf } from "../../../init/installers.ts";
import { agentNamed } from "../../../protocols/agents.ts";
import type { Capabilities } from "../../../protocols/capabilities.ts";
import type { Config, Route } from "../../config/config.ts";
import { lastFiring } from "../../store/stamps.ts";
import { existsSync, listFiles, statSync } from "../../system/fs.ts";
import { error, type Finding, toFinding, warning } from "./finding.ts";
import type { Trial } from "./hook-trial.ts";
import { checkHooks, initCommand } from "./hooks.ts";
import { findRegistrations, type Registration } from "./registrations.ts";

export interface AgentReport {
  name: string;
  title: string;
  /** The agent's executable on the PATH, and the version that it gives. */
  program: string | null;
  version: string | null;
  registered: boolean;
  registeredIn: string[];
  hooks: Trial[];
  /** The route of a session that starts now. */
  route: Route | null;
  lastFired: { time: string; route: Route } | null;
  findings: Finding[];
}

const VERSION_TIMEOUT_MS = 40_000;

/** Undefined for an agent that is neither installed nor set up. */
export async function examineAgent(name: string, here: AgentContext, config: Config): Promise<AgentReport | undefined> {
  const agent = agentNamed(name);
  const [installer, protocol] = await Promise.all([installerOf(name), agent.protocol()]);
  const { registrations, unusable } = findRegistrations(installer, here);
  const program = Bun.which(protocol.capabilities.program);
  const registered = registrations.length > 0;
  if (!program && !registered && !existsSync(installer.usedIfExists?.(here.env) ?? "")) return undefined;

  const version = program && (await versionOf(program));
  const context = { agent: name, protocol, cwd: process.cwd(), config };
  const checked = registered ? await checkHooks(registrations, installer, context) : undefined;
  const binaries = checked?.trials.flatMap(({ binary }) => binary ?? []) ?? [];
  const faults = [
    ...(registered ? (installer.switchedOff?.({ ...here, version, binaries }) ?? []) : []),
    ...registrations.flatMap(({ target }) => (target && installer.todo?.(target)) ?? []),
  ];
  const fired = lastFiring(name);
  return {
    name,
    title: installer.title,
    program,
    version,
    registered,
    registeredIn: registrations.map(({ path }) => path),
    hooks: checked?.trials ?? [],
    route: checked?.route ?? null,
    lastFired: fired ? { time: new Date(fired.time).toISOString(), route: fired.route } : null,
    findings: [
      ...unusable,
      ...(checked?.findings ?? (unusable.length > 0 ? [] : [notRegistered(name, installer)])),
      ...faults.map(toFinding),
      ...(fired ? [] : neverCalled(registrations, protocol.capabilities, here)),
      ...tooOld(version, protocol.capabilities),
    ],
  };
}

/** The user may not want rtk in this agent. If the rest of an install is there, though, its hook was lost. */
function notRegistered(name: string, installer: Installer): Finding {
  const [, ...others] = installer.files(targetIn(undefined));
  const left = others.find((file) => stateOf(file) === "installed");
  if (!left) return warning({ problem: "rtk's hook is not registered.", fix: `Run: ${initCommand(name)}` });
  const problem = `rtk's hook is not registered, though ${left.path} is still set up for it.`;
  return error({ problem, fix: `Run: ${initCommand(name)} (with --uninstall to remove the rest)` });
}

/** The causes that no file shows, such as a flag, leave this one trace. */
function neverCalled(
  registrations: readonly Registration[],
  { transcripts }: Capabilities,
  here: AgentContext,
): Finding[] {
  const usersOwn = registrations.find(({ project }) => !project);
  const sessions = transcripts?.(here.env);
  if (!usersOwn || !sessions) return [];
  const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const setUp = changed(usersOwn.path);
  if (!listFiles(sessions.folder, sessions.glob).some((path) => changed(path) > setUp)) return [];
  const problem = "it has been used since rtk was set up, but has never called the hook.";
  const fix =
    "Have it run a command in a new session. If this stays, it runs in a mode without hooks: see docs/troubleshooting.md.";
  return [warning({ problem, fix })];
}

async function versionOf(program: string): Promise<string | null> {
  try {
    const options = { cwd: "/", stderr: "ignore", timeout: VERSION_TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    const child = Bun.spawn([program, "--version"], options);
    await child.exited;
    // Only what it has printed: a process that it left behind may hold the pipe open.
    const reader = child.stdout.getReader();
    const printed = await Promise.race([reader.read(), sleep(2000, undefined, { ref: false })]);
    await reader.cancel();
    return /\d+\.\d+(\.\d+)?/.exec(new TextDecoder().decode(printed?.value))?.[0] ?? null;
  } catch {
    return null;
  }
}

function tooOld(version: string | null, { leastVersion }: Capabilities): Finding[] {
  if (!version || !leastVersion || version.localeCompare(leastVersion, "en", { numeric: true }) >= 0) return [];
  const problem = `version ${version} is older than ${leastVersion}, the oldest that rtk was run with.`;
  return [warning({ problem, fix: "Update the agent." })];
}
