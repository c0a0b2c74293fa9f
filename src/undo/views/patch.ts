import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Entry } from "../../store/history-format.ts";
import type { Bytes } from "../../system/byte-paths.ts";
import { type DiskPath, nameWithin } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { type Contents, isBinary, LARGEST_TEXT, linesOf } from "../contents.ts";
import { ABSENT, exists, hasSameContent } from "../entry.ts";
import { count, REASONS } from "../words.ts";
import type { FileDiff } from "./file-diffs.ts";

/** Comparing two texts that have little in common takes time that grows with the square of their length. */
const MOST_EDITS = 4000;
const CONTEXT_LINES = 3;
/** A larger binary file is in the patch only on request, since the model may be the one who reads it. */
const LARGEST_BINARY_UNASKED = 4 << 10;
const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

export interface PatchOptions {
  /** Paths are written from here. */
  root: DiskPath;
  /** The paths that the user has named. Those, and nothing else that is private, are shown with their content. */
  named: readonly DiskPath[];
  binary?: boolean | undefined;
}

export interface FilePatch {
  name: Bytes;
  /** In git's format, with a character for each byte. Empty if there is a note. */
  text: Bytes;
  /** Why the content is left out. */
  note?: string;
  added: number;
  removed: number;
}

/** To name a folder of sources is not to ask for the `.env` in it. */
export const isAskedFor = (
  { path, oldPath, visibility }: Pick<FileDiff, "path" | "oldPath" | "visibility">,
  named: readonly DiskPath[],
): boolean => visibility === "shown" || named.includes(path) || named.includes(oldPath);

/** The patches, and how many files of build output are left out. */
export function patchesOf(
  diffs: readonly FileDiff[],
  contents: Contents,
  options: PatchOptions,
): { patches: FilePatch[]; generated: number } {
  const shown = diffs.filter((diff) => diff.visibility !== "generated" || isAskedFor(diff, options.named));
  contents.fetch(shown.flatMap((diff) => (isAskedFor(diff, options.named) ? [diff.before, diff.after] : [])));
  // To git, a file that becomes a link is deleted and then made.
  const split = (diff: FileDiff): FileDiff[] =>
    [diff.before.kind, diff.after.kind].sort().join() === "file,link"
      ? [
          { ...diff, after: ABSENT },
          { ...diff, before: ABSENT },
        ]
      : [diff];
  return {
    patches: shown.flatMap(split).map((diff) => patchOf(diff, contents, options)),
    generated: diffs.length - shown.length,
  };
}

/** Notes come first, as comments, which `git apply` passes over. */
export function patchText({ patches, generated }: ReturnType<typeof patchesOf>): Bytes {
  const notes = patches.flatMap(({ name, note }) => (note ? `# ${quoted(name)}: ${note}\n` : []));
  const rest = generated > 0 ? [`# ${count(generated, "file")} of build output\n`] : [];
  return [...notes, ...rest, ...patches.map(({ text }) => text)].join("");
}

function patchOf(diff: FileDiff, contents: Contents, { root, named, binary }: PatchOptions): FilePatch {
  const { before, after } = diff;
  const [oldName = "", name = ""] = [diff.oldPath, diff.path].map((path) =>
    isWithin(path, root) ? nameWithin(path, root) : path,
  );
  const verb = !exists(before)
    ? "created"
    : after.kind === "absent"
      ? "deleted"
      : oldName === name
        ? "changed"
        : `renamed from ${quoted(oldName)}`;
  const noted = (why: string): FilePatch => ({ name, text: "", note: `${verb}; ${why}`, added: 0, removed: 0 });
  if (!isAskedFor(diff, named)) return noted("name the path to see its content");
  const [oldMode, newMode] = [gitMode(before), gitMode(after)];
  const head = [
    `diff --git ${quoted(`a/${oldName}`)} ${quoted(`b/${name}`)}`,
    ...(!oldMode ? [`new file mode ${newMode}`] : !newMode ? [`deleted file mode ${oldMode}`] : []),
    ...(oldMode && newMode && oldMode !== newMode ? [`old mode ${oldMode}`, `new mode ${newMode}`] : []),
    ...(oldName === name ? [] : [`rename from ${quoted(oldName)}`, `rename to ${quoted(name)}`]),
  ];
  const patch = (lines: readonly string[], added = 0, removed = 0): FilePatch => ({
    name,
    text: `${[...head, ...lines].join("\n")}\n`,
    added,
    removed,
  });
  const isSameContent = hasSameContent(before, after);
  if (isSameContent) return head.length > 1 ? patch([]) : noted(`its permissions are now ${after.mode?.toString(8)}`);

  const [was, is] = [before, after].map((entry) =>
    entry.kind === "link"
      ? Buffer.from(entry.target, "latin1")
      : contents.read(entry, binary ? Infinity : LARGEST_TEXT),
  );
  if (!was || !is) return noted(whyUnread(was ? after : before));
  if (isBinary(was) || isBinary(is)) {
    if (!binary && was.length + is.length > LARGEST_BINARY_UNASKED) return noted("it is binary");
    const ids = [[before, was] as const, [after, is] as const].map(([entry, bytes]) =>
      exists(entry) ? contents.remember(bytes).content : "0".repeat(40),
    );
    return patch([`index ${ids.join("..")}`, "GIT binary patch", ...literal(is), ...literal(was)]);
  }
  const hunks = hunkLines(compareTexts(was.toString("latin1"), is.toString("latin1")));
  const label = (prefix: string, path: Bytes, isThere: boolean): string =>
    isThere ? quoted(prefix + path) + (path.includes(" ") ? "\t" : "") : "/dev/null";
  const labels =
    hunks.length > 0 ? [`--- ${label("a/", oldName, !!oldMode)}`, `+++ ${label("b/", name, !!newMode)}`] : [];
  const counted = (sign: string): number => hunks.filter((line) => line.startsWith(sign)).length;
  return patch([...labels, ...hunks], counted("+"), counted("-"));
}

export function whyUnread(entry: Entry): string {
  if (entry.kind === "unknown") return "what became of it was not seen";
  return entry.unsaved
    ? `not shown, because ${REASONS[entry.unsaved]}`
    : entry.kind === "file" && entry.size > LARGEST_TEXT
      ? "it is too large to show"
      : "its content is no longer stored";
}

const gitMode = ({ kind, mode = 0 }: Entry): string | undefined =>
  kind === "link" ? "120000" : kind === "absent" ? undefined : mode & 0o100 ? "100755" : "100644";

export function compareTexts(before: string, after: string, context = CONTEXT_LINES): StructuredPatchHunk[] {
  const options = { context, maxEditLength: MOST_EDITS };
  const whole = (text: string, sign: string): string[] => [
    ...linesOf(text).map((line) => sign + line.replace(/\n$/, "")),
    ...(text === "" || text.endsWith("\n") ? [] : ["\\ No newline at end of file"]),
  ];
  const replaced = (): StructuredPatchHunk[] => {
    const lines = [...whole(before, "-"), ...whole(after, "+")];
    return lines.length > 0
      ? [{ oldStart: 1, oldLines: linesOf(before).length, newStart: 1, newLines: linesOf(after).length, lines }]
      : [];
  };
  return (
    (before && after && structuredPatch("", "", before, after, undefined, undefined, options)?.hunks) || replaced()
  );
}

/** As a patch has them, each under its `@@` line. */
export function hunkLines(hunks: readonly StructuredPatchHunk[]): string[] {
  const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`;
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

/** A whole file in git's binary format: deflated, in lines of base 85 that begin with their length. */
function literal(bytes: Buffer): string[] {
  const packed = process.getBuiltinModule("node:zlib").deflateSync(bytes);
  const lines = Array.from({ length: Math.ceil(packed.length / 52) }, (_, row) => {
    const part = packed.subarray(row * 52, (row + 1) * 52);
    const padded = Buffer.concat([part], Math.ceil(part.length / 4) * 4);
    const words = Array.from({ length: padded.length / 4 }, (_, at) => padded.readUInt32BE(at * 4));
    const digits = words.flatMap((word) => [4, 3, 2, 1, 0].map((power) => BASE85[Math.floor(word / 85 ** power) % 85]));
    return BASE85[9 + part.length] + digits.join("");
  });
  return [`literal ${bytes.length}`, ...lines, ""];
}

/** As git writes a name that holds a quote or a control character. */
export function quoted(name: Bytes): Bytes {
  const escaped = name.replace(/[\x00-\x1f\x7f"\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === name ? name : `"${escaped}"`;
}
