import { addContent, addOutput, nameOfHash } from "../../store/content.ts";
import { closeSync, fstatSync, openSync, writeFileSync } from "../../system/fs.ts";
import { itemsOf } from "../../system/helper-program.ts";
import type { Git } from "./client.ts";

/** Blobs are read through memory in batches of this size. A larger one goes straight to a file. */
const BATCH_BYTES = 8 << 20;

/** Copies objects out of the repository, where `git gc` could take them, and names the copy. */
export function storePack(git: Git, revisions: readonly string[], folder: string): string | undefined {
  if (revisions.length === 0) return undefined;
  const pack = ["pack-objects", "--quiet", "--stdout", "--revs", "--missing=allow-any"];
  return nameOfHash(addOutput(folder, (outputTo) => git.run(pack, { input: asLines(revisions), outputTo })));
}

export function readPack(git: Git, path: string): void {
  const file = openSync(path, "r");
  try {
    if (fstatSync(file).size > 0) git.run(["unpack-objects", "-q"], { input: file });
  } finally {
    closeSync(file);
  }
}

/** By id. One that the repository lacks is left out. */
export function blobSizes(git: Git, ids: readonly string[]): Map<string, number> {
  if (ids.length === 0) return new Map();
  const lines = itemsOf(git.run(["cat-file", "--batch-check", "--buffer"], { input: asLines(ids) }), "\n");
  const fields = lines.map((line) => line.split(" "));
  return new Map(fields.flatMap(([id = "", type, size]) => (type === "blob" ? [[id, Number(size)]] : [])));
}

/** Copies blobs into the store until `deadline`, and gives the hash of each. */
export function storeBlobs(
  git: Git,
  sizes: ReadonlyMap<string, number>,
  folder: string,
  deadline = Number.POSITIVE_INFINITY,
): Map<string, string> {
  const hashes = new Map<string, string>();
  for (const batch of batchesOf(sizes)) {
    const [first = ""] = batch;
    if (Date.now() > deadline) break;
    if (batch.length === 1) {
      hashes.set(
        first,
        addOutput(folder, (outputTo) => git.run(["cat-file", "blob", first], { outputTo })),
      );
      continue;
    }
    const output = git.run(["cat-file", "--batch", "--buffer"], { input: asLines(batch) });
    let end = -1;
    for (const id of batch) {
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + (sizes.get(id) ?? 0);
      hashes.set(
        id,
        addContent(folder, (path) => writeFileSync(path, output.slice(start, end), "latin1")),
      );
    }
  }
  return hashes;
}

function batchesOf(sizes: ReadonlyMap<string, number>): string[][] {
  const batches: string[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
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

const asLines = (items: readonly string[]): string => `${items.join("\n")}\n`;
