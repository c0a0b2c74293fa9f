import fs from "node:fs";
import path from "node:path";

/** Writes a text, or anything else as JSON, and makes the folders on the way. */
export function write(file, content) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
}
