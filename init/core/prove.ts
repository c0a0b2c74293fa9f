import { join } from "node:path";
import { TRIAL_VARIABLE } from "../../src/store/stamps.ts";
import { UserError } from "../../src/system/errors.ts";
import { isPowerShellLine } from "./hook-line.ts";
import type { Installer, InstallTarget } from "./installer.ts";

/** Runs the command that is registered, through a shell as the agent will, and checks its answer. */
export function proveHook({ title, probe }: Installer, target: InstallTarget): void {
  if (!probe) return;
  const command = probe.command(target);
  if (!answersProbe(probe, command)) {
    throw new UserError(`the hook for ${title} gave no valid answer when run as: ${command}\nNothing was written.`);
  }
}

export function answersProbe(probe: NonNullable<Installer["probe"]>, command: string, variables: object = {}): boolean {
  const { stdout, stderr } = Bun.spawnSync([...shellFor(command), command], {
    stdin: Buffer.from(JSON.stringify(probe.payload)),
    // The user's own config and switches are not what is being tested.
    env: {
      SystemRoot: process.env.SystemRoot,
      PATHEXT: process.env.PATHEXT,
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      XDG_CONFIG_HOME: "/dev/null",
      [TRIAL_VARIABLE]: "1",
      ...variables,
    },
    cwd: "/",
    timeout: 20_000,
  });
  return `${stdout}${stderr}`.includes(probe.expected);
}

function shellFor(command: string): string[] {
  if (isPowerShellLine(command)) return ["powershell", "-NoProfile", "-Command"];
  // Git for Windows puts git on the PATH, but not its shell.
  return [Bun.which("sh") ?? join(Bun.which("git") ?? "/", "../../bin/sh"), "-c"];
}
