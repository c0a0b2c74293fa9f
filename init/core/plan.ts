import { isUtf8 } from "node:buffer";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf, messageOf, UserError } from "../../src/system/errors.ts";
import { ancestors } from "../../src/system/folders.ts";
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
} from "../../src/system/fs.ts";
import { FileProblem, type FileText, type ManagedFile } from "./installer.ts";
import { createdFolders, type Receipt, readReceipt } from "./receipts.ts";

/** What is to become of one file. */
export interface FileEdit {
  /** With links resolved, so that a link stays a link. */
  path: string;
  before: FileText;
  after: FileText;
  /** The receipt to keep from now on; undefined after an uninstall. */
  receipt: Receipt | undefined;
  /** The receipt from an earlier install. */
  earlier: Receipt | undefined;
}

export function planInstall(files: readonly ManagedFile[]): FileEdit[] {
  // Two agents can share a folder that rtk created, such as ~/.config. It goes with the last of them.
  const created = createdFolders();
  const isMadeByRtk = (folder: string): boolean => !existsSync(folder) || created.includes(folder);
  const changes = plan(files, (sharing, path, before, earlier) => {
    const after = sharing.reduce<FileText>((text, file) => file.install(text), before) ?? "";
    if (earlier && after === before) return { after, receipt: earlier };
    const original = earlier ? uninstalled(sharing, before, earlier) : before;
    const createdFolder = earlier?.createdFolder ?? ancestors(dirname(path)).findLast(isMadeByRtk);
    return { after, receipt: { path, original, installed: after, createdFolder } };
  });
  // Files that came with a clone hold rtk's part already, which a receipt would take for the user's own text.
  const complete = changes.every(({ before, after }) => before === after);
  return complete ? changes.map((change) => ({ ...change, receipt: change.earlier })) : changes;
}

/** `kept` are the files of the installs that stay. Users link CLAUDE.md to AGENTS.md, so one file can hold two parts. */
export function planUninstall(files: readonly ManagedFile[], kept: readonly ManagedFile[] = []): FileEdit[] {
  return plan(files, (sharing, path, before, earlier) => {
    const staying = kept.filter((file) => realPath(file.path) === path);
    if (staying.length === 0) return { after: uninstalled(sharing, before, earlier), receipt: undefined };
    const leaving = sharing.filter((file) => !staying.some(({ manual }) => manual === file.manual));
    const after = withoutParts(leaving, before, earlier?.original);
    const stillExact = earlier && after !== undefined && after !== before && before === earlier.installed;
    return { after, receipt: stillExact ? { ...earlier, installed: after } : earlier };
  });
}

/** An untouched file goes back to its original. From one that the user has edited since, only rtk's part is taken. */
function uninstalled(sharing: readonly ManagedFile[], current: FileText, receipt: Receipt | undefined): FileText {
  const start = receipt && current === receipt.installed ? receipt.original : current;
  return withoutParts(sharing, start, receipt?.original);
}

const withoutParts = (parts: readonly ManagedFile[], current: FileText, original: FileText): FileText =>
  parts.reduce((text, file) => (text === undefined ? text : file.remove(text, original)), current);

type Planner = (
  sharing: ManagedFile[],
  path: string,
  before: FileText,
  earlier: Receipt | undefined,
) => Pick<FileEdit, "after" | "receipt">;

/** Works out every change, and reports every problem, before anything is written. */
function plan(files: readonly ManagedFile[], planner: Planner): FileEdit[] {
  const problems: string[] = [];
  const changes: FileEdit[] = [];
  // Users link CLAUDE.md and GEMINI.md to one file, so two entries can mean the same one.
  for (const [path, sharing] of Map.groupBy(files, (file) => realPath(file.path))) {
    try {
      const before = sharing[0]?.isMarker && existsSync(path) ? sharing[0].manual : readContent(path);
      const earlier = readReceipt(path);
      const change = { path, before, earlier, ...planner(sharing, path, before, earlier) };
      if (change.after !== before) checkWritable(sharing[0]?.isMarker ? dirname(path) : path);
      changes.push(change);
    } catch (error) {
      const line = error instanceof FileProblem && error.line ? `:${error.line}` : "";
      problems.push(`${sharing[0]?.path}${line}: ${messageOf(error)}`);
    }
  }
  if (problems.length > 0) throw new UserError(`${problems.join("\n")}\nNothing was written.`);
  return changes;
}

/** Follows links, also to a file that does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") return path;
    const dangling = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    const folder = realPath(dirname(path));
    return dangling ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

export function readContent(path: string): FileText {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new FileProblem("it is not UTF-8 text (UTF-16 or a legacy code page?); save it as UTF-8");
  return bytes.toString();
}

function checkWritable(path: string): void {
  const folder = ancestors(dirname(path)).find(existsSync) ?? "/";
  for (const place of existsSync(path) ? [path, folder] : [`${folder}/.`]) accessSync(place, constants.W_OK);
}
