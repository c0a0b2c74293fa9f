import { join } from "node:path";
import { type Bytes, ifReachable, onDisk, statsOf } from "../../system/byte-paths.ts";
import { childOf } from "../../system/disk-path.ts";
import { readFileSync } from "../../system/fs.ts";
import type { Difference, FileChange, FileEntry, IndexEntry, Position, RepositoryChange } from "../history-format.ts";
import type { Engine } from "./engine.ts";
import type { Importer } from "./importer.ts";
import type { ReleasedGitChange, ReleasedGitState, ReleasedIndexEntry } from "./released-format.ts";

/** For the packs of a repository that is gone. */
const OTHER_OBJECTS = "version1";

export interface Conversion {
  importer: Importer;
  engine: Engine;
  /** What the names of content and packs count from. */
  folder: string;
  position: Position;
}

/** A step's changes in git, of which there may be several for one repository. Their packs join the kept objects. */
export function convertGit(released: readonly ReleasedGitChange[], conversion: Conversion): Difference {
  const { importer, engine, folder, position } = conversion;
  const difference: Difference = { files: [], git: [] };
  for (const changes of Map.groupBy(released, ({ before }) => before.repository.gitDir).values()) {
    const change = joinedChange(changes, position);
    const shared = change && (engine.sharedPartOf(change.workTree) ?? engine.sharedPartOf(importer.history.root));
    for (const { pack } of changes) if (pack) importer.pack(join(folder, pack), shared?.keptObjects ?? OTHER_OBJECTS);
    if (!change || (change.refs.length + change.index.length === 0 && !change.stashes)) continue;
    difference.git.push(change);
    const settings = changes.flatMap(({ before }) => before.config ?? []);
    if (shared) difference.files.push(...settingsChange(childOf(shared.commonDir, "config"), settings, conversion));
  }
  return difference;
}

export const convertIndexEntry = ({ stages, intentToAdd }: ReleasedIndexEntry): IndexEntry => ({
  stages,
  flags: intentToAdd ? ["intent-to-add"] : undefined,
});

function joinedChange(changes: readonly ReleasedGitChange[], position: Position): RepositoryChange | undefined {
  const [first] = changes;
  if (!first) return undefined;
  const refs = new Map<Bytes, RepositoryChange["refs"][number]>();
  const index = new Map<Bytes, RepositoryChange["index"][number]>();
  for (const { before, after, pack } of changes) {
    for (const [at, { name, value }] of before.refs.entries()) {
      const ref = refs.getOrInsert(name, { name, before: value });
      if (after?.refs[at]) ref.after = after.refs[at].value;
    }
    for (const [at, entry] of before.index.entries()) {
      // Staged content is what a pack was made for, apart from commits.
      const change = index.getOrInsert(entry.path, {
        name: entry.path,
        before: convertIndexEntry(entry),
        wasStaged: !!pack,
      });
      if (after?.index[at]) change.after = convertIndexEntry(after.index[at]);
    }
  }
  const stashes = changes.flatMap(({ before }) => before.stashes ?? []);
  const concerned = [...new Set(stashes.flatMap((some) => some.concerned))];
  const headNow = refs.get("HEAD")?.after;
  const head = headNow?.startsWith("ref: ") ? refs.get(headNow.slice("ref: ".length))?.after : headNow;
  return {
    workTree: first.before.repository.workTree,
    gitDir: first.before.repository.gitDir,
    position,
    ...(head !== undefined && { head }),
    refs: [...refs.values()].filter(({ before, after }) => before !== after),
    index: [...index.values()],
    stashes: stashes[0] && { before: stashes[0].stack, concerned },
    loses: changes.some(({ loses }) => loses),
  };
}

/** A deleted branch's settings, as a change that took their lines out of the config as it is now. */
function settingsChange(
  path: FileChange["path"],
  settings: NonNullable<ReleasedGitState["config"]>,
  { importer, position }: Conversion,
): FileChange[] {
  const now = settings.length > 0 ? ifReachable(() => readFileSync(onDisk(path), "latin1")) : undefined;
  if (now === undefined) return [];
  const quoted = (text: Bytes): Bytes => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const sections = Map.groupBy(
    settings,
    ([key]) => `[branch ${quoted(key.slice("branch.".length, key.lastIndexOf(".")))}]\n`,
  );
  const missing = [...sections].flatMap(([header, some]) => {
    const lines = some.map(([key, value]) => `\t${key.slice(key.lastIndexOf(".") + 1)} = ${quoted(value)}\n`);
    return now.includes(header) ? [] : [header, ...new Set(lines)];
  });
  const entryOf = (text: Bytes): FileEntry => {
    const content = importer.writer.add(Buffer.from(text, "latin1"));
    return { kind: "file", size: text.length, mode: (statsOf(path)?.mode ?? 0o644) & 0o7777, content, role: "git" };
  };
  const before = `${now.replace(/[^\n]$/, "$&\n")}${missing.join("")}`;
  return missing.length > 0 ? [{ path, position, before: entryOf(before), after: entryOf(now) }] : [];
}
