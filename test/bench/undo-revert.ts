import fs from "node:fs";
import path from "node:path";
import { compareWithRevert } from "../support/revert-oracle.ts";
import { ROOT, report, run, scratch } from "./support.ts";

const [LAST_COMMIT, COMMITS] = ["60d714b", 60];

/** Takes back each of this project's own commits, as a step, and compares that with `git revert`. */
export function undoRevert() {
  const { folder, env } = scratch();
  const [source, cwd] = ["source", "project"].map((name) => path.join(folder, name));
  fs.mkdirSync(cwd);
  fs.writeFileSync(path.join(env.HOME, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
  run(["git", "clone", "-qn", ROOT, source], { env });
  if (run(["git", "checkout", "-q", LAST_COMMIT], { cwd: source, env }).status !== 0) {
    throw new Error(`this part needs the project's history up to ${LAST_COMMIT}`);
  }
  const results = compareWithRevert({ source, cwd, env, count: COMMITS });
  const differing = results.filter(({ isSame }) => !isSame).map(({ commit }) => commit.slice(0, 7));
  const same = results.length - differing.length;
  report(`Undos that match \`git revert\`, on ${COMMITS} real commits`, (100 * same) / results.length, {
    atLeast: 95,
    unit: "%",
    detail: [`${same} of the ${results.length} that git can revert`, ...differing].join("; not "),
  });
}
