import type { ContentWriter } from "../../store/content.ts";
import type { ContentId } from "../../store/history-format.ts";
import { OWNER_ONLY_FILE } from "../../store/location.ts";
import { closeSync, openSync, rmSync } from "../../system/fs.ts";
import { itemsOf } from "../../system/helper-program.ts";
import { asLines, type Git } from "./client.ts";

/** Blobs are read through memory in batches of this size. A larger one goes through a file. */
const BATCH_BYTES = 8 << 20;

/** By id. One that the repository lacks is left out. */
export function blobSizes(git: Git, ids: readonly string[]): Map<string, number> {
  if (ids.length === 0) return new Map();
  const lines = itemsOf(git.run(["cat-file", "--batch-check", "--buffer"], { input: asLines(ids) }), "\n");
  const fields = lines.map((line) => line.split(" "));
  return new Map(fields.flatMap(([id = "", type, size]) => (type === "blob" ? [[id, Number(size)]] : [])));
}

/** Copies blobs into the store, and gives their ids there. Those differ only for a repository that uses SHA-256. */
export function copyBlobs(git: Git, sizes: ReadonlyMap<string, number>, writer: ContentWriter): Map<string, ContentId> {
  const copied = new Map<string, ContentId>();
  for (const batch of batchesOf(sizes)) {
    const [first = ""] = batch;
    if ((sizes.get(first) ?? 0) > BATCH_BYTES) {
      const id = copyLarge(git, first, writer);
      if (id) copied.set(first, id);
      continue;
    }
    const output = git.run(["cat-file", "--batch", "--buffer"], { input: asLines(batch) });
    let end = -1;
    for (const blob of batch) {
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + (sizes.get(blob) ?? 0);
      copied.set(blob, writer.add(Buffer.from(output.slice(start, end), "latin1")));
    }
  }
  return copied;
}

function copyLarge(git: Git, blob: string, writer: ContentWriter): ContentId | undefined {
  const part = `${writer.folder}/blob.${process.pid}.part`;
  const file = openSync(part, "w", OWNER_ONLY_FILE);
  try {
    git.run(["cat-file", "blob", blob], { outputTo: file });
    return writer.addFile(part);
  } finally {
    closeSync(file);
    rmSync(part, { force: true });
  }
}

function batchesOf(sizes: ReadonlyMap<string, number>): string[][] {
  const batches: string[][] = [];
  let bytes = Infinity;
  for (const [id, size] of sizes) {
    if (bytes + size > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(id);
    bytes += size;
  }
  return batches;
}
