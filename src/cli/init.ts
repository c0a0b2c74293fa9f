import { type Command, Option } from "commander";
import { apply } from "../../init/core/apply.ts";
import type { InstallTarget, ManagedFile } from "../../init/core/installer.ts";
import { type FileEdit, planInstall, planUninstall } from "../../init/core/plan.ts";
import { proveHook } from "../../init/core/prove.ts";
import { hasPartsLeft, isSetUp } from "../../init/core/status.ts";
import { rtksOnPath, startsThisRtk, targetIn } from "../../init/core/target.ts";
import { DEFAULT_AGENTS, installerOf } from "../../init/installers.ts";
import { outdatedInstallers } from "../../init/outdated.ts";
import { RETIRED, retiredIn } from "../../init/retired.ts";
import { AGENTS } from "../../protocols/agents.ts";
import { packsFromInit, packsNote, packsToTurnOn, planTurnOff, stopFeatures, withOption } from "./init-features.ts";
import { notesOf, otherAgents, ownHooksOf, printDiff, printManual, show } from "./init-report.ts";
import { purge } from "./purge.ts";

interface InitOptions {
  claude?: boolean;
  gemini?: boolean;
  agent?: string[];
  project?: boolean;
  with?: string[];
  hookOnly?: boolean;
  patch: boolean;
  uninstall?: boolean;
  show?: boolean;
  dryRun?: boolean;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("install rtk's hooks in Claude Code, Gemini CLI or another agent, or remove them")
    .option("--claude", "Claude Code")
    .option("--gemini", "Gemini CLI")
    .option("--agent <name>", `repeatable: ${[...AGENTS.keys()].join(", ")}`, (name, names: string[] = []) => [
      ...names,
      name,
    ])
    .option("--project", "use this folder's settings instead of the user's")
    .addOption(withOption())
    .option("--hook-only", "write no instructions for the model")
    .addOption(new Option("--no-patch", "write nothing; print what to add by hand").conflicts("uninstall"))
    .option("--uninstall", "remove what init added")
    .addOption(new Option("--show", "show what is installed").conflicts(["uninstall", "dryRun"]))
    .option("--dry-run", "write nothing; print the changes as a diff")
    .addOption(new Option("-g, --global", "use the user's settings (the default)").conflicts("project"))
    .option("--auto-patch", "patch without asking (the default)")
    .addHelpText(
      "after",
      "\nExamples:\n  rtk init\n  rtk init --gemini --dry-run\n  rtk init --agent codex\n  rtk init --uninstall",
    )
    .action(init);
  program
    .command("uninstall")
    .description("remove rtk from every agent that it is set up in")
    .option("--project", "from this folder's settings instead of the user's")
    .option("--purge", "then delete all stored data, as rtk purge does")
    .option("--dry-run", "write nothing; print the changes as a diff")
    .addHelpText("after", "\nExample:\n  rtk uninstall")
    .action(uninstall);
}

async function uninstall(options: Pick<InitOptions, "project" | "dryRun"> & { purge?: boolean }): Promise<void> {
  const target = targetIn(options.project ? process.cwd() : undefined);
  const agent: string[] = [];
  for (const name of AGENTS.keys()) if (hasPartsLeft(await installerOf(name), target)) agent.push(name);
  agent.push(...retiredIn(target).keys());
  await init({ ...options, agent, uninstall: true, patch: true });
  if (options.purge) await purge(options);
  const data = options.purge ? "" : "the stored data (rtk purge deletes it), and ";
  if (!options.dryRun) console.log(`Still there: ${data}${process.execPath}.`);
}

async function init(options: InitOptions): Promise<void> {
  const named = [
    ...(options.claude ? ["claude"] : []),
    ...(options.gemini ? ["gemini"] : []),
    ...(options.agent ?? []),
  ];
  const names = named.length > 0 ? [...new Set(named)] : DEFAULT_AGENTS;
  const installers = await Promise.all(
    names.map((name) => (options.uninstall && RETIRED.get(name)) || installerOf(name)),
  );
  const project = options.project ? process.cwd() : undefined;
  const target: InstallTarget = {
    ...targetIn(project),
    hookOnly: options.hookOnly ?? false,
    features: Object.fromEntries((options.with ?? []).map((name) => [name, !options.uninstall])),
  };
  if (named.length === 0 && !options.uninstall) installers.push(...(await outdatedInstallers(target)));
  const files = installers.flatMap((installer) => installer.files(target));
  files.push(...packsToTurnOn(target));

  if (options.show) return show(installers, target);
  if (!options.patch) return printManual(files);
  const turnedOff = options.uninstall ? options.with : undefined;
  let changes: FileEdit[];
  if (turnedOff) changes = await planTurnOff(turnedOff, names, target);
  else if (options.uninstall) {
    const staying = await filesThatStay(names, target);
    changes = planUninstall(staying.length > 0 ? files : [...files, ...packsFromInit(target)], staying);
  } else changes = planInstall(files);
  if (named.length === 0 && !turnedOff)
    changes.push(...planUninstall([...retiredIn(target).values()].flatMap((installer) => installer.files(target))));
  if (options.dryRun) return printDiff(changes);
  // By its full path even for a project, since the PATH may not have rtk yet.
  if (!options.uninstall) for (const installer of installers) proveHook(installer, targetIn(undefined));

  const lines = apply(changes);
  const titles = new Intl.ListFormat("en").format(installers.map(({ title }) => title));
  const removed = turnedOff?.join(", ") ?? "rtk";
  if (options.uninstall)
    lines.push(
      lines.length > 0 ? `${removed} is removed from ${titles}.` : `${removed} was not installed in ${titles}.`,
    );
  else
    lines.push(
      lines.length > 0
        ? `rtk is set up for ${titles}, from the next session on.`
        : `rtk was already set up for ${titles}.`,
    );
  if (options.uninstall) lines.push(...(await stopFeatures()));
  else
    lines.push(...installers.flatMap(({ title, lacks }) => lacks?.(target).map((lack) => `${title}: ${lack}`) ?? []));
  if (!options.uninstall && !rtksOnPath().slice(0, 1).some(startsThisRtk)) {
    const needed = project ? "the hook" : '"rtk recall"';
    lines.push(`Note: "rtk" on your PATH is not ${process.execPath}. Put it there, so that ${needed} works.`);
  }
  lines.push(...installers.flatMap((installer) => ownHooksOf(installer, target)));
  if (!options.uninstall)
    lines.push(...installers.flatMap((installer) => notesOf(installer, target)), await packsNote(target));
  if (named.length === 0) lines.push(...(await otherAgents(target, options.uninstall ?? false)));
  console.log(lines.join("\n"));
}

/** The files of the other agents that rtk is set up in. Some are shared, such as a project's one RTK.md. */
async function filesThatStay(removed: readonly string[], target: InstallTarget): Promise<ManagedFile[]> {
  const others = [...AGENTS.keys()].filter((name) => !removed.includes(name));
  const installers = await Promise.all(others.map((name) => installerOf(name)));
  return installers.filter((installer) => isSetUp(installer, target)).flatMap((installer) => installer.files(target));
}
