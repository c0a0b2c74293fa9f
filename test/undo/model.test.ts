// Random calls, undos, pruning and renames of the project, held against full listings of its files and repositories.
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agentRuns, REPOSITORY, stepsOf, undo } from "../support/backups.ts";
import { ends, everything, project, seenFrom } from "../support/losses.ts";
import { canMountMacVolume, macProject } from "../support/mac-volume.ts";

const FILES = [
  "a.txt",
  "A.txt",
  "src/b.txt",
  "src/in/c",
  "new",
  "docs/x y",
  ".env",
  "local/notes",
  "local/é",
  "local/e\u0301",
];
const PATHS = [...FILES, "src", "Src", "src/in", "docs", "local"];
const [file, path] = [FILES, PATHS].map((names) => fc.constantFrom(...names.map((name) => `'${name}'`)));
const text = fc.nat(1e9);
const line = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));
const writing = (content, to) => `mkdir -p "$(dirname ${to})"; ${content} > ${to}`;
/** Bytes that do not compress, and are the same in every run. */
const noise = (seed, kilobytes) => `perl -e 'srand ${seed}; print chr rand 256 for 1..${kilobytes}000'`;

const EDIT = fc.oneof(
  line((to, n) => writing(`echo ${n}`, to), file, text),
  line((to, n) => `echo ${n} >> ${to}`, file, text),
  line((name) => `rm -f ${name}`, file),
);
const GIT =
  `add -A, commit -m c, commit -am c, commit --amend -m d, reset --hard, reset --hard HEAD~, reset --soft HEAD~,
  stash -u, stash pop, stash drop, clean -fdx, checkout -b side, checkout main, merge side, merge --abort, branch -D side,
  branch -f side HEAD~, tag -f v1, tag -d v1, reflog expire --expire=now HEAD main; git gc --prune=now`.split(/,\s+/);
const OPERATION = fc.oneof(
  { weight: 3, arbitrary: EDIT },
  line((to, n, size) => writing(noise(n, size), to), file, text, fc.constantFrom(45, 60)),
  line((folder, n) => `mkdir -p ${folder}; for n in {1..12}; do echo ${n}$n > ${folder}/$n; done`, path, text),
  line((name) => `rm -rf ${name}`, path),
  line((from, to) => `mv ${from} ${to}`, path, path),
  line((one, other) => `mv ${one} swap && { mv ${other} ${one}; mv swap ${other}; }`, path, path),
  line((from, to) => `cp -pR ${from} ${to}`, path, path),
  line((name, sign) => `chmod ${sign}x ${name}`, file, fc.constantFrom("+", "-")),
  line((to) => `ln -sfn nowhere ${to}`, file),
  line(
    (verb, name) => `git ${verb} -- ${name}`,
    fc.constantFrom("add", "rm -rf", "checkout", "reset -q", "rm -r --cached"),
    path,
  ),
  line(
    (folder, removal) =>
      `(cd ${folder} && { ${removal}; git init -b main --template=; git add .; git commit -m anew; })`,
    fc.constantFrom(".", "local", "local"),
    fc.constantFrom(":", "rm -rf .git"),
  ),
  { weight: 4, arbitrary: fc.constantFrom(...GIT.map((args) => `git ${args}`)) },
);
const TURN = fc.record({
  operations: fc.array(OPERATION, { minLength: 1, maxLength: 3 }),
  asScript: fc.boolean(),
  usersEdit: fc.option(EDIT, { freq: 2 }),
  upkeep: fc.constantFrom("none", "none", "prune", "rename"),
  ending: fc.constantFrom("kept", "undone", "redone", "redone"),
});

const SETUP = `${REPOSITORY}; echo work >> a.txt; echo secret > .env; ${writing("echo d", "'docs/x y'")}
${writing(noise(1, 60), "local/notes")}; ${noise(2, 45)} > new`;
const SMALL = { max_file_megabytes: 0.05, max_megabytes: 0.3, max_files: 12 };
const WORLDS = [
  { name: "with a user who edits too", userEdits: true },
  { name: "with the agent alone" },
  { name: "past small limits, with a user who edits too", settings: SMALL, userEdits: true },
  { name: "past small limits", settings: SMALL },
  ...(canMountMacVolume ? [{ name: "on a volume like macOS's", onMac: true }] : []),
];
const SEEDS = process.env.RTK_SEEDS?.split(",").map(Number);
const RUNS = WORLDS.flatMap((world, at) => (SEEDS ?? [at + 1]).map((seed) => ({ ...world, seed })));

/** Git does not tell of empty folders. */
function observed(box) {
  const { files, git } = everything(box);
  return { files: files.filter((entry) => !/ 4\d{4}$/.test(entry)), git };
}
const nameOf = (entry) => entry.replace(/ \d{6} .*/, "");
const differing = (a, b) =>
  [...a.filter((entry) => !b.includes(entry)), ...b.filter((entry) => !a.includes(entry))].map(nameOf);
const touches = (a, b) => `${a}/`.startsWith(`${b}/`) || b.startsWith(`${a}/`);
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

test.each(RUNS)(
  "status 0 means that all is back, and no undo loses anything: $name (seed $seed)",
  async (world) => {
    const { seed, settings, userEdits, onMac } = world;
    let box = await (onMac ? macProject : project)(SETUP, { settings });
    const start = observed(box);
    const [story, ids] = [[], []];
    const told = () => story.join("\n");

    /** An undo that is refused is forced. Whatever it replaced, a redo must bring back. */
    function takeBack(args, present) {
      let result = undo(box, ...args);
      const wasRefused = result.status !== 0 && isSame(observed(box), present);
      story.push(`$ rtk undo ${args.join(" ")}\n${result.said}`);
      if (wasRefused) {
        result = undo(box, ...args, "--force");
        story.push(`$ and with --force\n${result.said}`);
      }
      // Within the limits, nothing can be missing.
      if (!settings) expect(result.status, told()).toBe(0);
      const restored = observed(box);
      const redo = () => {
        if (isSame(restored, present)) return;
        const { status, stdout, stderr } = box.rtk(["redo"]);
        story.push(`$ rtk redo\n${stdout}${stderr}`);
        expect([status, observed(box)], told()).toEqual([0, present]);
      };
      return { isWhole: result.status === 0, wasRefused, restored, redo };
    }

    let checked = 0;
    const turns = fc.sample(fc.noBias(TURN), { seed, numRuns: onMac ? 6 : 12 });
    for (const [turn, { operations, asScript, usersEdit, upkeep, ending }] of turns.entries()) {
      const before = observed(box);
      box.write("~/script", operations.join("\n"));
      const command = `: turn${turn}; ${asScript ? "bash ~/script" : operations.join("\n")}`;
      story.push(`# ${asScript ? "a script" : "a line"}: ${operations.join("; ")}`);
      agentRuns(box, command);
      const after = observed(box);
      const id = stepsOf(box).find((step) => step.command.startsWith(`: turn${turn};`))?.id;
      if (!id) {
        expect(after, told()).toEqual(before);
        continue;
      }
      ids.push(id);
      if (userEdits && usersEdit) box.bash(usersEdit);
      story.push(`# step ${id}; the user: ${userEdits && usersEdit}; upkeep: ${upkeep}`);
      if (upkeep === "prune") ends(0, box, "undo", "--prune");
      if (upkeep === "rename") {
        fs.renameSync(box.cwd, box.path(`../project${turn}`));
        box = seenFrom(box, `../project${turn}`);
      }
      if (ending === "kept") continue;

      const edited = observed(box);
      const [own, users] = [differing(before.files, after.files), differing(after.files, edited.files)];
      const { isWhole, wasRefused, restored, redo } = takeBack([id], edited);
      if (!users.some((name) => own.some((other) => touches(name, other)))) {
        if (!settings) expect(wasRefused, told()).toBe(false);
        const expected = [
          ...before.files.filter((entry) => !users.includes(nameOf(entry))),
          ...edited.files.filter((entry) => users.includes(nameOf(entry))),
        ];
        if (isWhole) expect(restored.files, told()).toEqual(expected.sort());
        if (isWhole && users.length === 0) expect(restored.git, told()).toEqual(before.git);
        checked++;
      }
      if (ending === "redone" || !isWhole) redo();
    }
    expect(checked).toBeGreaterThan(0);

    const { isWhole, restored, redo } = takeBack(["--to", ids[0]], observed(box));
    if (isWhole && !userEdits) expect(restored, told()).toEqual(start);
    redo();
  },
  180_000,
);
