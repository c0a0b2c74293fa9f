import { type ContentWriter, readContent } from "../../store/content.ts";
import type { Entry, FileChange, FileEntry, IndexEntry } from "../../store/history-format.ts";
import { msLeftFor } from "../../system/deadline.ts";
import { ABSENT } from "../entry.ts";
import { blobSizes, copyBlobs } from "../git/blobs.ts";
import type { Git } from "../git/client.ts";
import { checkoutMode } from "../git/index-scan.ts";
import { LINK_MODE, SUBMODULE_MODE } from "../git/status.ts";
import type { UndoScope } from "../scope.ts";

/** Past this, as after a checkout of a distant branch, the blobs are left to git and the kept objects. */
const MOST_COPIED = { files: 500, bytes: 32 << 20 };
const TIME_TO_COPY_MS = 1000;

/** The entry of a tracked file that git calls clean. Until `completeCleanFiles`, a link's target is its blob's id. */
export function cleanEntry({ stages: [stage = ""], flags }: IndexEntry, other: Entry | undefined): Entry {
  const [mode = "", content = ""] = stage.split(" ");
  // A file that git is told to skip is in the state's tree if it is on the disk.
  if (!content || mode === SUBMODULE_MODE || flags?.includes("skip-worktree")) return ABSENT;
  if (mode === LINK_MODE) return { kind: "link", target: BLOB_MARK + content };
  // Git knows only whether a file may be run. The other permissions have most likely stayed.
  const usual = checkoutMode(mode);
  const { kind, mode: now = usual } = other ?? ABSENT;
  return {
    kind: "file",
    size: 0,
    content,
    isInGit: true,
    mode: kind === "file" && !((now ^ usual) & 0o100) ? now : usual,
  };
}

/** No link's target holds this byte. */
const BLOB_MARK = "\0";

/** Gives clean files their sizes and links their targets, and copies the blobs into the store. */
export function completeCleanFiles(
  changes: readonly FileChange[],
  reader: (sample: string) => Git,
  writer: ContentWriter,
  scope: UndoScope,
): void {
  const sides = changes.flatMap(({ path, before, after }) => [before, after].map((entry) => ({ path, entry })));
  const files = sides.filter(
    (side): side is typeof side & { entry: FileEntry } => side.entry.kind === "file" && !!side.entry.isInGit,
  );
  const links = sides.flatMap(({ entry }) =>
    entry.kind === "link" && entry.target.startsWith(BLOB_MARK) ? entry : [],
  );
  const linkIds = new Set(links.map(({ target }) => target.slice(1)));
  const all = [...new Set([...linkIds, ...files.map(({ entry }) => entry.content ?? "")])];
  const secret = new Set(files.flatMap(({ path, entry }) => (scope.excludes(path) ? entry.content : [])));
  const [sizes, copied] = [new Map<string, number>(), new Map<string, string>()];
  for (const ids of Map.groupBy(all, (id) => id.length).values()) {
    const git = reader(ids[0] ?? "");
    for (const [id, size] of blobSizes(git, ids)) sizes.set(id, size);
    let room = msLeftFor("comparing") > TIME_TO_COPY_MS ? MOST_COPIED.bytes : 0;
    const affordable = ids.filter((id, at) => {
      const size = sizes.get(id) ?? Infinity;
      const fits = at < MOST_COPIED.files && size <= room && !secret.has(id);
      if (fits) room -= size;
      return fits || (linkIds.has(id) && sizes.has(id));
    });
    const wanted = new Map(affordable.map((id) => [id, sizes.get(id) ?? 0]));
    for (const [blob, id] of copyBlobs(git, wanted, writer)) copied.set(blob, id);
  }
  for (const { entry } of files) {
    const blob = entry.content ?? "";
    const content = copied.get(blob) ?? blob;
    Object.assign(entry, { size: sizes.get(blob) ?? entry.size, content, isInGit: content === blob });
  }
  for (const link of links) {
    const id = copied.get(link.target.slice(1));
    Object.assign(link, id ? { target: readContent(writer.folder, id).toString("latin1") } : { unsaved: "pruned" });
  }
}
