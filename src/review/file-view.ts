import { extname } from "node:path";
import type { StructuredPatchHunk } from "diff";
import type { Entry } from "../store/history-format.ts";
import { toText } from "../system/byte-paths.ts";
import { UserError } from "../system/errors.ts";
import { Contents } from "../undo/contents.ts";
import { exists, hasSameContent, isSame } from "../undo/entry.ts";
import { Look } from "../undo/restore/look.ts";
import type { FileDiff } from "../undo/views/file-diffs.ts";
import { compareTexts, hunkLines, whyUnread } from "../undo/views/patch.ts";
import type { FileBody, FileView, ImageQuery, LineCounts } from "./api.ts";
import { areTakenBack } from "./hunks.ts";

/** More than these would keep a browser's tab busy for seconds. */
const LARGEST_SHOWN = 2 << 20;
const MOST_CHANGED_LINES = 10_000;
const LARGEST_IMAGE = 20 << 20;

/** No SVG, which can hold scripts. It is shown as the text that it is. */
const IMAGE_TYPES = new Map(
  Object.entries({
    png: "png",
    jpg: "jpeg",
    jpeg: "jpeg",
    gif: "gif",
    webp: "webp",
    avif: "avif",
    bmp: "bmp",
    ico: "x-icon",
  }).map(([ending, type]) => [`.${ending}`, `image/${type}`]),
);

/** With a character for each byte. */
export interface ComparedTexts {
  before: string;
  after: string;
  hunks: StructuredPatchHunk[];
  counts: LineCounts;
}

type FileNote = Extract<FileBody, { kind: "note" }>;

const note = (text: string): FileNote => ({ kind: "note", text });

/** A link's text is its target. */
export function textOf(entry: Entry, contents: Contents): string | FileNote {
  if (entry.kind === "link") return `${entry.target}\n`;
  if (entry.kind === "file" && entry.size > LARGEST_SHOWN)
    return note(`This file is too large to show: ${Math.round(entry.size / 1e6)} MB.`);
  const text = contents.text(entry);
  if (text !== undefined) return text;
  return note(contents.read(entry) ? "Binary file, not shown." : `No diff: ${whyUnread(entry)}.`);
}

export function compareSides(diff: FileDiff, contents: Contents): ComparedTexts | FileNote {
  if (hasSameContent(diff.before, diff.after))
    return note(diff.path === diff.oldPath ? "Only its permissions changed." : "Renamed without changes.");
  const [before, after] = [textOf(diff.before, contents), textOf(diff.after, contents)];
  if (typeof before !== "string") return before;
  if (typeof after !== "string") return after;
  const hunks = compareTexts(before, after);
  const linesWith = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { before, after, hunks, counts: { added: linesWith("+"), removed: linesWith("-") } };
}

/** With `againstDisk`, it also says how much of the change the file still has. */
export function fileView(diff: FileDiff, contents: Contents, againstDisk: boolean): FileView {
  // Contents of its own, since a look makes its contents read from the disk what the disk has now.
  const present = new Contents([]);
  const look = new Look([], present);
  const onDisk = againstDisk ? standingOf(diff, look) : undefined;
  if (
    imageType(diff) &&
    !hasSameContent(diff.before, diff.after) &&
    [diff.before, diff.after].every((side) => contents.read(side, LARGEST_IMAGE))
  ) {
    const [bytesBefore, bytesAfter] = [diff.before, diff.after].map((side) =>
      side.kind === "file" ? side.size : undefined,
    );
    return { onDisk, body: { kind: "image", bytesBefore, bytesAfter } };
  }
  const compared = compareSides(diff, contents);
  if ("kind" in compared) return { onDisk, body: compared };
  const { before, after, hunks, counts } = compared;
  if (hunks.length === 0)
    return { onDisk, body: note(before === "" ? "This file is empty." : "Its content is the same.") };
  if (counts.added + counts.removed > MOST_CHANGED_LINES)
    return { onDisk, body: note("This diff is too large to show. `rtk changes` prints it.") };
  const now =
    onDisk === "changed since" && look.at(diff.path).kind === "file"
      ? present.text(look.at(diff.path), LARGEST_SHOWN)
      : undefined;
  const takenBack =
    now === undefined ? hunks.map(() => onDisk === "taken back") : areTakenBack(hunks, before, after, now);
  const body: FileBody = {
    kind: "text",
    before: readable(before),
    after: readable(after),
    patch: toText(`${hunkLines(hunks).join("\n")}\n`),
    byHunk: diff.before.kind === "file" && diff.after.kind === "file",
    takenBack,
    counts,
    remarks: [diff.before, diff.after].some(({ kind }) => kind === "link")
      ? ["Symbolic link"]
      : remarksOn(toText(before), toText(after)),
  };
  return { onDisk, body };
}

/** Without a byte order mark. */
export const readable = (text: string): string => new TextDecoder().decode(Buffer.from(text, "latin1"));

function standingOf({ path, oldPath, before, after }: FileDiff, look: Look): FileView["onDisk"] {
  if (after.kind === "unknown" || isSame(look.at(path), after)) return undefined;
  return isSame(look.at(oldPath), before) && (path === oldPath || !exists(look.at(path)))
    ? "taken back"
    : "changed since";
}

/** What a diff holds and the eye cannot see. */
function remarksOn(before: string, after: string): string[] {
  const changeIn = (describe: (text: string) => string): string[] =>
    before && after && describe(before) !== describe(after) ? [`${describe(before)} → ${describe(after)}`] : [];
  return [
    ...changeIn((text) => (text.includes("\r\n") ? "CRLF" : "LF")),
    ...changeIn((text) => (text.startsWith("\uFEFF") ? "BOM" : "no BOM")),
    ...(/[\u202A-\u202E\u2066-\u2069]/.test(after) ? ["Hidden direction marks"] : []),
  ];
}

const imageType = ({ path, before, after }: FileDiff): string | undefined =>
  before.kind === "link" || after.kind === "link" ? undefined : IMAGE_TYPES.get(extname(path).toLowerCase());

export function imageOf(diff: FileDiff, side: ImageQuery["side"], contents: Contents): Response {
  const type = imageType(diff);
  const bytes = type && contents.read(diff[side], LARGEST_IMAGE);
  if (!type || !bytes) throw new UserError("That is no image.");
  return new Response(bytes, { headers: { "Content-Type": type } });
}
