import { relative } from "node:path";
import { type Command, Option } from "commander";
import { loadConfig } from "../config/load.ts";
import type { About } from "../store/snapshot-format.ts";
import { deleteSnapshot, listSnapshots, readAbout, type Snapshot } from "../store/snapshots.ts";
import { type Bytes, currentFolder, ifReachable, toText } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { isWithin } from "../system/folders.ts";
import { projectOf, snapshotAreas } from "../undo/snapshot/places.ts";
import { restoreSnapshot } from "../undo/snapshot/restore.ts";
import { count, oneLine, someOf, summarise } from "../undo/snapshot/summary.ts";

interface Options {
  list?: boolean;
  purge?: boolean;
  all?: boolean;
}

export function addUndo(program: Command): void {
  program
    .command("undo")
    .description("bring back what the last destructive command in this project deleted or overwrote")
    .argument("[id...]", "these snapshots instead of the latest")
    .option("--list", "show the snapshots, newest first")
    .addOption(new Option("--purge", "delete this project's snapshots, or those named, for good").conflicts("list"))
    .option("--all", "of every project")
    .addHelpText("after", "\nExamples:\n  rtk undo\n  rtk undo --list\n  rtk undo 3fa9c1")
    .action(undo);
  // `main.ts` runs this itself. Here it gets its help and its usage errors.
  program
    .command("save")
    .description("back up what a command would destroy, without running it")
    .argument("<program...>", "the program and its arguments")
    .option("--invert", "end with 1 if the backup was made and 0 if not, for use before ||")
    .addHelpText("after", "\nExample:\n  rtk save -- rm -r notes && rm -r notes");
}

async function undo(ids: string[], { list, purge, all }: Options): Promise<void> {
  const cwd = ifReachable(currentFolder);
  if (!cwd) throw new UserError("this folder no longer exists. Run rtk undo from the one above it.");
  const stored = listSnapshots(snapshotAreas(cwd));
  const whole = stored.filter((snapshot) => snapshot.whole);
  const unknown = ids.find((id) => !whole.some((snapshot) => snapshot.id === id));
  if (unknown) throw new UserError(`no snapshot has the id ${unknown}. \`rtk undo --list\` shows those that are kept.`);
  const project = projectOf(cwd);
  const chosen = whole.filter((snapshot) =>
    ids.length > 0 ? ids.includes(snapshot.id) : all || isOf(project, snapshot),
  );

  if (purge) {
    // What a killed save has left may hold the secret too.
    for (const snapshot of [...chosen, ...stored.filter(({ whole }) => !whole)]) deleteSnapshot(snapshot);
    console.log(`Deleted ${count(chosen.length, "snapshot")}.`);
  } else if (chosen.length === 0) {
    const none =
      whole.length > 0 ? "no snapshot of this project. `rtk undo --list --all` shows others" : "no snapshots";
    if (!list) throw new UserError(`nothing to undo: ${none}.`);
    console.log(`Found ${none}.`);
  } else if (list) for (const snapshot of chosen) console.log(describe(snapshot, cwd));
  else for (const snapshot of ids.length > 0 ? chosen : chosen.slice(0, 1)) await restore(snapshot, cwd);
}

function isOf(project: Bytes, snapshot: Snapshot): boolean {
  const about = aboutOf(snapshot);
  // A damaged one is shown everywhere, so that it can be purged and no older one is restored in its place.
  return !about || isWithin(about.cwd, project) || isWithin(about.within, project);
}

function aboutOf(snapshot: Snapshot): About | undefined {
  try {
    return readAbout(snapshot);
  } catch {
    return undefined;
  }
}

function describe(snapshot: Snapshot, cwd: Bytes): string {
  const about = aboutOf(snapshot);
  const local = new Date(snapshot.time - new Date(snapshot.time).getTimezoneOffset() * 60_000);
  const start = `${snapshot.id}  ${local.toISOString().slice(0, 19).replace("T", " ")}`;
  if (!about) return `${start}  (damaged)`;
  const place = about.within === cwd ? "" : ` in ${oneLine(toText(shown(about.within, cwd)))}`;
  return `${start}  ${oneLine(about.command)}\n        ${about.summary}${place}`;
}

const shown = (path: Bytes, cwd: Bytes): Bytes => (isWithin(path, cwd) ? relative(cwd, path) : path);

async function restore(snapshot: Snapshot, cwd: Bytes): Promise<void> {
  const config = await loadConfig(toText(cwd));
  const { contents, reverse, altered } = restoreSnapshot(snapshot, config.undo);
  const names = (paths: readonly Bytes[]): string => someOf(paths, (path) => shown(path, cwd));
  console.log(`Undid \`${oneLine(readAbout(snapshot).command)}\`: restored ${summarise(contents, cwd)}.`);
  if (contents.skipped.length > 0) console.log(`Not backed up, so regenerate: ${names(contents.skipped)}`);
  if (altered.length > 0) console.log(`Written to after the backup, so restored as last seen: ${names(altered)}`);
  if (reverse) console.log(`\`rtk undo ${reverse}\` takes this back; \`rtk undo --list\` shows earlier snapshots.`);
}
