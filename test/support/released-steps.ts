// A sample in version-1-steps holds a project's `setup`, the lines that then `ran`, and the `files` that rtk stored of
// them. `@ROOT@`, `@KEY@` and `@IDENTITY path@` stand for the folder, the hash of its name, and an inode. Never edit one.
import fs from "node:fs";
import path from "node:path";
import { prepared, stateOf } from "./backups.ts";
import { ROOT } from "./sandbox.ts";

export const RELEASED_STORE = "~/.local/share/rtk";
const DAY_MS = 86_400_000;

/** Plays a sample's lines, and puts its store in place. `states` has the project before each line, and after the last. */
export function replayed(name, store = RELEASED_STORE) {
  const sample = JSON.parse(
    fs.readFileSync(path.join(ROOT, `test/store/samples/version-1-steps/${name}.json`), "utf8"),
  );
  const delay = Date.now() - sample.recorded;
  const box = prepared(sample.setup);
  // The sample counts as recorded a moment ago. Older times were set by its own lines.
  const movedInTime = (text) =>
    text.replace(/(?<!\w)\d{13}(?=(\d{3})?\b)/g, (time) => (sample.recorded - time < DAY_MS ? +time + delay : time));
  const identityOf = (_, file) => {
    const { ino, birthtimeMs } = fs.lstatSync(box.path(file));
    return `${ino}-${birthtimeMs}`;
  };
  const hash = `console.log(Bun.hash(${JSON.stringify(box.cwd)}).toString(36))`;
  const key = box.run(path.join(ROOT, "node_modules/.bin/bun"), ["-e", hash]).stdout.trim();
  const files = Object.entries(sample.files).map(([file, value]) => [
    path.join(store, movedInTime(file).replace("@KEY@", key)),
    typeof value === "string"
      ? Buffer.from(value, "latin1")
      : movedInTime(JSON.stringify(value))
          .replaceAll("@ROOT@", box.root)
          .replace(/@IDENTITY (.*?)@/g, identityOf),
  ]);

  const states = [stateOf(box)];
  for (const line of sample.ran) {
    box.bash(line);
    states.push(stateOf(box));
  }
  for (const [file, content] of files) {
    box.write(file, content, 0o600);
    // A hard link has its file's time.
    if (file.includes("/links/")) fs.utimesSync(box.path(file), new Date("2024-01-01"), new Date("2024-01-01"));
  }
  box.bash(`mkdir -p ${store}/steps-v1/${key}/steps; chmod -R go= ${store}`);
  return { box, states, steps: sample.steps, ids: sample.steps.map(({ id }) => id) };
}
