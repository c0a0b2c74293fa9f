import fs from "node:fs";
import path from "node:path";

const FOLDER = path.resolve(import.meta.dirname, "../compact/samples");

/**
 * Output captured from real tools. Each tool's folder holds `<name>.raw`, `<name>.compact` and `cases.json`, a list of
 * `{ name, tool, command, exit, facts }`: the tool and its version, the line that was run, and strings that must stay.
 * `"foldsUnknownLines": true` marks a sample with a part that is left out whatever it holds, such as a lock file's diff.
 */
export const SAMPLES = fs.readdirSync(FOLDER).flatMap((folder) =>
  JSON.parse(fs.readFileSync(path.join(FOLDER, folder, "cases.json"), "utf8")).map((entry) => ({
    ...entry,
    id: `${folder}/${entry.name}`,
    raw: fs.readFileSync(path.join(FOLDER, folder, `${entry.name}.raw`), "utf8"),
    expectedFile: path.join(FOLDER, folder, `${entry.name}.compact`),
  })),
);
