import fs from "node:fs";
import path from "node:path";

/** A real agent's session against a scripted model, less the lines that hold its prompts. */
export const transcript = (name) =>
  fs.readFileSync(path.join(import.meta.dirname, "../transcripts/samples", `${name}.jsonl`), "utf8");
