import {
  type AgentContext,
  FileProblem,
  type HookFile,
  type Installer,
  type InstallTarget,
  type RegisteredHook,
} from "../../../init/core/installer.ts";
import { readContent, realPath } from "../../../init/core/plan.ts";
import { isSetUp } from "../../../init/core/status.ts";
import { targetIn } from "../../../init/core/target.ts";
import { messageOf } from "../../system/errors.ts";
import { error, type Finding } from "./finding.ts";

/** A file that makes the agent call rtk. */
export interface Registration extends HookFile {
  hooks: RegisteredHook[];
  /** Only for a file that `rtk init` writes. */
  target?: InstallTarget | undefined;
}

/** Looks in every file that the agent takes hooks from, the user's first. `unusable` are those that it rejects. */
export function findRegistrations(
  installer: Installer,
  here: AgentContext,
): { registrations: Registration[]; unusable: Finding[] } {
  const usual = [undefined, ...here.projects].map(targetIn).flatMap((target) => {
    const path = installer.files(target)[0]?.path;
    return path ? { path, project: target.project, target } : [];
  });
  const files: Omit<Registration, "hooks">[] = [...usual, ...(installer.otherHookFiles?.(here) ?? [])];
  const [registrations, unusable]: [Registration[], Finding[]] = [[], []];
  // In the home folder, the project's file is the user's.
  for (const [file] of Map.groupBy(files, ({ path }) => realPath(path)).values()) {
    if (!file) continue;
    try {
      const text = readContent(file.path);
      const isOthersPlugin = file.variables && !text?.includes("rtk");
      if (!text?.trim() || isOthersPlugin) continue;
      const reader = installer.files(file.target ?? targetIn(undefined))[0]?.hooks;
      const hooks = reader?.read(text) ?? [];
      if (reader ? hooks.length > 0 : file.target && isSetUp(installer, file.target))
        registrations.push({ ...file, hooks });
    } catch (cause) {
      const line = cause instanceof FileProblem && cause.line ? `:${cause.line}` : "";
      const problem = `${file.path}${line}: ${messageOf(cause)}.`;
      unusable.push(error({ problem, fix: "Correct the file. Until then no hook in it runs." }));
    }
  }
  return { registrations, unusable };
}
