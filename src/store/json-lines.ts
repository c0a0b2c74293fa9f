import { join } from "node:path";
import { existsSync, readFileSync } from "../system/fs.ts";
import { readableFolders } from "./location.ts";

/** The records in an area's files of one JSON object per line, oldest first. Damaged lines are left out. */
export function readJsonLines<T extends { time: number }>(area: string, names: readonly string[]): T[] {
  const files = readableFolders(area).flatMap((folder) => names.map((name) => join(folder, name)));
  const lines = files.filter(existsSync).flatMap((file) => readFileSync(file, "utf8").split("\n"));
  return lines.flatMap(parseRecord<T>).sort((a, b) => a.time - b.time);
}

function parseRecord<T>(line: string): T[] {
  try {
    const record = JSON.parse(line);
    return typeof record.time === "number" ? [record] : [];
  } catch {
    return [];
  }
}
