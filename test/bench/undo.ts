import fs from "node:fs";
import path from "node:path";
import { interleaved, report, run, scratch } from "./support.ts";

const [FOLDERS, FILES_EACH, ROUNDS] = [100, 100, 9];

/** What the backup adds to a large deletion. */
export function undo() {
  const { folder: cwd, env } = scratch();
  const content = Buffer.alloc(2048, "x");
  const prepare = () => {
    run(["rtk", "undo", "--purge"], { cwd, env });
    for (let folder = 0; folder < FOLDERS; folder++) {
      const parent = path.join(cwd, `tree/folder${folder}`);
      fs.mkdirSync(parent, { recursive: true });
      for (let file = 0; file < FILES_EACH; file++) fs.writeFileSync(`${parent}/file${file}`, content);
    }
  };
  const task = (line) => () => {
    const { status, stderr } = run(["sh", "-c", line], { cwd, env });
    if (status !== 0) throw new Error(stderr);
  };
  const ms = interleaved(
    { plain: task("rm -r tree"), saved: task("rtk save -- rm -r tree && rm -r tree") },
    ROUNDS,
    prepare,
  );
  report(`Deleting ${FOLDERS * FILES_EACH} files with a backup, against \`rm -r\``, ms.saved / ms.plain, {
    atMost: 3,
    unit: "×",
    detail: `${ms.saved.toFixed(0)} / ${ms.plain.toFixed(0)} ms`,
  });
}
