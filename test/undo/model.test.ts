import { createHash } from "node:crypto";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  agentRuns,
  expectUndo,
  prepared,
  REPOSITORY,
  stateOf,
  stepIds,
  storedFiles,
  undo,
} from "../support/backups.ts";

const FILES = ["a.txt", "src/b.txt", "src/in/c", "new", "docs/x y", ".env", "local/notes"];
const PATHS = [...FILES, "src", "src/in", "docs"];
const [file, path] = [FILES, PATHS].map((names) => fc.constantFrom(...names.map((name) => `'${name}'`)));
const text = fc.nat(1e9);
const line = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));

const EDIT = fc.oneof(
  line((to, n) => `mkdir -p "$(dirname ${to})"; echo ${n} > ${to}`, file, text),
  line((to, n) => `echo ${n} >> ${to}`, file, text),
  line((name) => `rm -f ${name}`, file),
);
const OPERATION = fc.oneof(
  { weight: 3, arbitrary: EDIT },
  line((name) => `rm -rf ${name}`, path),
  line((from, to) => `mv ${from} ${to}`, path, path),
  line((from, to) => `cp -r ${from} ${to}`, path, path),
  line((name, sign) => `chmod ${sign}x ${name}`, file, fc.constantFrom("+", "-")),
  line((to) => `ln -sfn nowhere ${to}`, file),
  line(
    (verb, name) => `git ${verb} -- ${name}`,
    fc.constantFrom("add", "rm -rf", "checkout", "reset -q", "rm -r --cached"),
    path,
  ),
  {
    weight: 4,
    arbitrary: fc.constantFrom(
      ...[
        "add -A",
        "commit -m c",
        "commit -am c",
        "commit --amend -m d",
        "reset --hard",
        "reset --hard HEAD~",
        "reset --soft HEAD~",
      ].map((args) => `git ${args}`),
      ...[
        "stash -u",
        "stash pop",
        "stash drop",
        "clean -fdx",
        "checkout -b side",
        "checkout main",
        "merge side",
        "merge --abort",
        "branch -D side",
      ].map((args) => `git ${args}`),
    ),
  },
);
const TURN = fc.record({
  operations: fc.array(OPERATION, { minLength: 1, maxLength: 3 }),
  asScript: fc.boolean(),
  usersEdit: fc.option(EDIT, { freq: 2 }),
  thenUndo: fc.boolean(),
});

const SEEDS = process.env.RTK_SEEDS?.split(",").map(Number) ?? [1, 2, 3, 4];

/** Git does not tell of empty folders. */
function observed(box) {
  const { files, git } = stateOf(box);
  return { files: files.filter((entry) => !/ 4\d{4}$/.test(entry)), git };
}
const nameOf = (entry) => entry.replace(/ \d{6} .*/, "");
const differing = (a, b) =>
  [...a.filter((entry) => !b.includes(entry)), ...b.filter((entry) => !a.includes(entry))].map(nameOf);
const sha1 = (bytes) => createHash("sha1").update(bytes).digest("hex");

test.each(SEEDS)("random steps are taken back exactly or not at all, and no content is lost (seed %i)", (seed) => {
  const box = prepared(`${REPOSITORY}; echo work >> a.txt; echo secret > .env; mkdir docs; echo d > 'docs/x y'`);
  const contents = new Set();
  const atEdge = () => {
    const state = observed(box);
    for (const entry of state.files) contents.add(/ (\w{40})$/.exec(entry)?.[1]);
    return state;
  };
  let undone = 0;
  for (const { operations, asScript, usersEdit, thenUndo } of fc.sample(TURN, { seed, numRuns: 16 })) {
    const command = `${operations.join("\n")}`;
    const story = `${command}\nthen: ${usersEdit}`;
    const [before, [earlier]] = [observed(box), stepIds(box)];
    box.write("~/script", command);
    agentRuns(box, asScript ? "bash ~/script" : command);
    const [after, [id]] = [observed(box), stepIds(box)];
    if (id === earlier) {
      expect(after, story).toEqual(before);
      continue;
    }
    for (const entry of before.files) contents.add(/ (\w{40})$/.exec(entry)?.[1]);
    atEdge();
    if (usersEdit) box.bash(usersEdit);
    if (!thenUndo) continue;

    const edited = observed(box);
    const usersFiles = differing(after.files, edited.files);
    const { status, said } = undo(box, id);
    if (status !== 0) {
      expect([observed(box), usersFiles.length > 0], `${story}\n${said}`).toEqual([edited, true]);
      expectUndo(box, id, "--force");
    }
    const restored = atEdge();
    const own = differing(before.files, after.files);
    const isUsers = (name) =>
      usersFiles.includes(name) &&
      !own.some((other) => `${name}/`.startsWith(`${other}/`) || other.startsWith(`${name}/`));
    const expected = [
      ...before.files.filter((entry) => !isUsers(nameOf(entry))),
      ...edited.files.filter((entry) => isUsers(nameOf(entry))),
    ];
    expect(restored.files, `${story}\n${said}`).toEqual(expected.sort());
    if (usersFiles.length === 0) expect(restored.git, `${story}\n${said}`).toEqual(before.git);
    undone++;
    // Half of the undos are taken back in turn, so that the history goes on growing.
    if (undone % 2 === 0 || stepIds(box)[0] === id) continue;
    expectUndo(box);
    expect(observed(box), story).toEqual(edited);
  }
  expect(undone).toBeGreaterThan(0);

  box.bash("git gc -q --prune=now");
  const blobs = box.bash(
    "git cat-file --batch-all-objects --batch-check | awk '/blob/ { print $1 }' | while read id; do git cat-file blob $id | sha1sum; done",
  );
  const stored = storedFiles(box, /content|links/).map((name) => sha1(fs.readFileSync(name)));
  const reachable = [...stored, blobs.stdout, ...observed(box).files].join("\n");
  expect([...contents].filter((hash) => hash && !reachable.includes(hash))).toEqual([]);
});
