import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { writeFileSync } from "atomically";
import * as z from "zod/mini";
import { inWritableStore, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readableFolders } from "../../src/store/location.ts";
import { UserError } from "../../src/system/errors.ts";
import { existsSync, listFiles, mkdirSync, readFileSync, rmSync } from "../../src/system/fs.ts";

/** Version 1: one folder per file, holding `receipt.json` and a backup from before rtk's last change. */
const AREA = "installs-v1";

const Receipt = z.object({
  path: z.string(),
  /** Absent if the install created the file. */
  original: z.optional(z.string()),
  installed: z.string(),
  /** The outermost folder that the install created for it. */
  createdFolder: z.optional(z.string()),
});
/** What a file was before and after an install, so that an uninstall can give back the very same bytes. */
export type Receipt = z.infer<typeof Receipt>;

const keyOf = (path: string): string => createHash("sha256").update(path).digest("hex").slice(0, 16);
const foldersOf = (path: string): string[] => readableFolders(AREA).map((area) => join(area, keyOf(path)));

/** Without a readable receipt, an uninstall still finds rtk's entries by their shape. */
export function readReceipt(path: string): Receipt | undefined {
  const file = foldersOf(path)
    .map((folder) => join(folder, "receipt.json"))
    .find(existsSync);
  return file ? parse(file) : undefined;
}

/** The folders that the installs so far have created. */
export const createdFolders = (): string[] =>
  readableFolders(AREA)
    .flatMap((area) => listFiles(area, "*/receipt.json"))
    .flatMap((file) => parse(file)?.createdFolder ?? []);

function parse(file: string): Receipt | undefined {
  try {
    return Receipt.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export function writeReceipt(receipt: Receipt): void {
  store(receipt.path, "receipt.json", JSON.stringify(receipt));
}

/** Gives the backup's path. */
export const backUp = (path: string, text: string): string => store(path, `${basename(path)}.bak`, text);

/** Removes a file's receipt and its backup. */
export function forget(path: string): void {
  for (const folder of foldersOf(path).filter(existsSync)) rmSync(folder, { recursive: true, force: true });
}

function store(path: string, name: string, text: string): string {
  const stored = inWritableStore(AREA, (area) => {
    const folder = join(area, keyOf(path));
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    writeFileSync(join(folder, name), text, { mode: OWNER_ONLY_FILE });
    return join(folder, name);
  });
  if (!stored) throw new UserError(`there is no writable place for a backup of ${path}`);
  return stored;
}
