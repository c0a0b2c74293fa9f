import { describe, expect, test } from "vitest";
import {
  agentRuns,
  expectRecoverable,
  expectRedo,
  expectUndo,
  prepared,
  runBare,
  stateOf,
  stepIds,
  undo,
} from "../support/backups.ts";

const HISTORY = `git init -q -b main .; mkdir src; echo '*.log' > .gitignore
for name in a.txt src/b.txt 'c d.txt' $'new\\nline' café ./-n gone; do echo one > "$name"; done
git add .; git commit -qm one
git switch -qc ahead; echo theirs > a.txt; echo committed > recipe; mkdir deep; echo x > deep/x; git add .; git commit -qm ahead
git switch -q main; echo two >> a.txt; git commit -qam two`;
const DIRTY = `${HISTORY}
echo staged >> a.txt; echo added > added; git add .; echo unstaged >> a.txt; echo later > planned; git add -N planned
for name in src/b.txt 'c d.txt' $'new\\nline' café ./-n; do echo edit >> "$name"; done
chmod +x café; rm gone; ln -s a.txt link; git add link
echo mine > recipe; echo file > deep; mkdir -p junk/in; echo j > $'junk/in/é "\\n'; echo l > debug.log; echo u > src/u`;
const CONFLICT = `${HISTORY}\ngit merge -q ahead || :\necho half resolved >> a.txt`;
const UNBORN = "git init -q -b main .; echo staged > a.txt; git add .; echo unstaged >> a.txt";
const STASHES = `${HISTORY}\nfor n in 1 2 3; do echo $n > a.txt; echo $n > u$n; git stash -qum "work $n"; done`;
const BRANCHES = `${HISTORY}\ngit branch -q -u main ahead; git branch second ahead`;
const WORKTREE = `${HISTORY}
git worktree add -q --detach side; cd side; git commit -q --allow-empty -m lone; echo s > a.txt; git add .; echo u >> a.txt`;

const FORMS = [
  [DIRTY, "git reset --hard"],
  [DIRTY, "git reset HEAD~1 -q --har"],
  [DIRTY, "git -C src -c core.abbrev=9 reset --hard ahead"],
  [DIRTY, "cd src; GIT_DIR=../.git GIT_WORK_TREE=.. git reset --hard"],
  [DIRTY, "git checkout ."],
  [DIRTY, "git checkout src"],
  [DIRTY, "cd src && git checkout b.txt"],
  [DIRTY, "git checkout -- -n café $'new\\nline' '*.txt'"],
  [DIRTY, "git checkout ahead a.txt recipe"],
  [DIRTY, "git checkout -f"],
  [DIRTY, "git checkout ahead --force"],
  [`${DIRTY}; rm recipe deep`, "git switch --discard-changes ahead"],
  [DIRTY, "git restore 'c d.txt' a.txt"],
  [DIRTY, "git restore --staged a.txt"],
  [DIRTY, "git restore -SW -s ahead ."],
  [DIRTY, "git clean -f"],
  [DIRTY, "git clean -xdf -e recipe"],
  [DIRTY, "git -C src clean --force -q"],
  [CONFLICT, "git reset --hard"],
  [CONFLICT, "git checkout --theirs a.txt"],
  [CONFLICT, "git checkout HEAD -- a.txt"],
  [UNBORN, "git reset --hard"],
  [UNBORN, "git restore a.txt"],
  [HISTORY, "git reset --hard HEAD~1"],
  [STASHES, "git stash drop"],
  [STASHES, "git stash drop -q 'stash@{1}'"],
  [STASHES, "git stash drop 2"],
  [STASHES, "git stash clear"],
  [BRANCHES, "git branch -D ahead second"],
  [BRANCHES, "git branch ahead --force -d"],
  [WORKTREE, "git worktree remove --force side"],
  [DIRTY, "git reset --hard && git clean -fdx"],
  [DIRTY, "git rm -qrf ."],
  [DIRTY, "git mv -f a.txt src/b.txt"],
  [DIRTY, "git checkout-index -af"],
  [DIRTY, "git show HEAD:a.txt > a.txt"],
  [`${DIRTY}; git rm -q --cached planned`, "git stash -qu"],
  [DIRTY, "git checkout -q --orphan probe && git rm -qrf ."],
  [HISTORY, "git commit -q --amend -m other"],
  [HISTORY, "git switch -q ahead"],
  [HISTORY, "git merge -q ahead"],
  [HISTORY, "git rebase -q ahead >/dev/null 2>&1"],
  [STASHES, "git stash pop -q"],
  [CONFLICT, "git merge --abort"],
  [`${HISTORY}\ngit rebase -q ahead || :\necho half resolved > a.txt`, "git rebase --abort"],
  [`${HISTORY}\ngit rebase -q ahead || :\necho half resolved > a.txt`, "git rebase --skip"],
  [`${HISTORY}\ngit cherry-pick ahead || :\necho half resolved > a.txt`, "git cherry-pick --abort"],
  [
    `${HISTORY}\necho recipe >> .git/info/exclude; git reset -q --hard HEAD~; echo mine > recipe`,
    "git merge -q --ff-only ahead",
  ],
  [UNBORN, "git rm -qf a.txt"],
  [DIRTY, "rm -rf .git"],
].map(([setup, command]) => ({ setup, command }));

const COLLECT = "git reflog expire --expire-unreachable=now --all; git gc -q --prune=now";

/** Expiring would also empty the stash, which lives in a reflog. */
const collect = (setup, command) => (/stash/.test(setup + command) ? "git gc -q --prune=now" : COLLECT);

test.each(FORMS)("$command (%#)", ({ setup, command }) => {
  expectRecoverable(setup, command, { between: collect(setup, command) });
});

describe("naming the repository's folder hides nothing else that the call did", () => {
  const EDIT = "sed -i s/one/new/ a.txt src/b.txt; git add a.txt";

  test.each(["chmod 750 .git", "chmod -R u+w .git"])("%s", (naming) => {
    expectRecoverable(HISTORY, `${naming}; ${EDIT}`);
  });

  test("a deletion that never ran", () => {
    const box = prepared(HISTORY);
    const before = stateOf(box);
    agentRuns(box, `false && rm -rf .git; ${EDIT}`);
    expect(stateOf(box)).not.toEqual(before);
    expectUndo(box);
    expect(stateOf(box)).toEqual(before);
  });
});

describe("from a script, with no word of its end", () => {
  test.each(FORMS.filter((_, at) => at % 4 === 0))("$command (%#)", ({ setup, command }) => {
    const script = `cat > ~/script <<'END'\n${command}\nEND`;
    expectRecoverable(`${setup}\n${script}`, "bash ~/script", { reported: false });
  });
});

test.each([
  ["line ends that git converts", "echo '* text=auto' > .gitattributes; printf 'a\\r\\nb\\r\\n' > f; git add . 2>&1"],
  ["a filter", "git config filter.x.clean 'tr a-z A-Z'; echo 'f filter=x' > .gitattributes; echo lower > f; git add ."],
  ["permissions of its own", "echo private > f; chmod 600 f; git add ."],
  ["edits that git is told to overlook", "echo 1 > f; git add .; git update-index --assume-unchanged f; echo mine > f"],
])("a file that git calls clean comes back exactly: %s", (_name, setup) => {
  expectRecoverable(`git init -q -b main\n${setup}; git commit -qm one`, "node -e 'fs.rmSync(\"f\")'");
});

test("newer commits stop an undo that would move the branch, and --force saves them", () => {
  const box = prepared(HISTORY);
  const before = stateOf(box);
  agentRuns(box, "git reset -q --hard HEAD~1");
  box.bash("git commit -q --allow-empty -m later");
  const later = stateOf(box);
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("branch main has newer commits") });
  expect(stateOf(box)).toEqual(later);
  expectUndo(box, "--force");
  expect(stateOf(box)).toEqual(before);
  box.bash(COLLECT);
  expectRedo(box);
  expect(stateOf(box)).toEqual(later);
});

test("an undo does not take a branch from another worktree", () => {
  const box = prepared(HISTORY);
  agentRuns(box, "git switch -q ahead");
  box.bash("git worktree add -q ../side main");
  expect(undo(box)).toEqual({ status: 1, said: expect.stringContaining("branch main is checked out in") });
});

test("a checkpoint writes nothing under .git, and runs nothing that the repository names", () => {
  const box = prepared(DIRTY);
  box.tool("trap", `touch ${box.tmp}/ran; cat`);
  for (const key of ["core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.external", "core.pager"])
    box.run("git", ["config", key, `${box.bin}/trap`]);
  box.write(".git/info/attributes", "* filter=x\n");
  box.bash(`cp ${box.bin}/trap .git/hooks/post-index-change; touch .gitignore`);
  const listing = () => box.bash("find .git -printf '%p %T@ %s\\n'").stdout;
  const before = listing();
  agentRuns(box, `false && echo $(${box.bin}/trap) > "$(${box.bin}/trap)"; echo x > .gitignore`);
  expect([listing(), box.exists(`${box.tmp}/ran`), stepIds(box).length]).toEqual([before, false, 1]);
});

test("the backup stays off the stash stack", () => {
  const box = prepared(`${HISTORY}\necho barley >> a.txt; git stash -q; echo junk >> a.txt`);
  const { output } = agentRuns(box, "git reset -q --hard && git stash pop -q && cat a.txt");
  expect(output).toBe("one\ntwo\nbarley\n");
});

test("an undo leaves later work on other paths, and later stashes, alone", () => {
  const box = prepared(`${STASHES}\necho edit >> café`);
  agentRuns(box, "git stash drop -q 1; git checkout -q HEAD café");
  box.bash("echo 4 > a.txt; git stash -qm 'work 4'; echo later > gone; git add gone");
  box.rtk(["undo", ...stepIds(box)]);
  expect(box.bash("git stash list --format=%gs | tr -dc 0-9; git status -s").stdout).toBe(
    '4321 M "caf\\303\\251"\nM  gone\n',
  );
});

test("what destroys nothing, or fails, leaves no step and is not stopped", () => {
  const line =
    "git reset --hard; git checkout main; git clean -fd; git stash drop; git branch -D none; git reset --hard none; git restore ../out; git checkout -- ':(bad)x'; cd ..; git reset --hard";
  const [plain, box] = [prepared(HISTORY), prepared(HISTORY)];
  expect(agentRuns(box, line)).toEqual(runBare(plain, line));
  expect(stepIds(box)).toEqual([]);
});

test("save runs nothing that the repository or the arguments name, and changes nothing", () => {
  const box = prepared(
    `${DIRTY}\ngit stash store -m s "$(git commit-tree -p HEAD -p ahead -m s HEAD^{tree})"; touch .gitignore`,
  );
  box.tool("trap", `touch ${box.tmp}/ran; cat`);
  const keys = ["core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.external", "core.pager", "gpg.program"];
  for (const key of keys) box.run("git", ["config", key, `${box.bin}/trap`]);
  box.write(".git/info/attributes", "* filter=x\n");
  for (const hook of ["post-index-change", "reference-transaction"]) box.bash(`cp ${box.bin}/trap .git/hooks/${hook}`);
  const listing = () => box.bash("find . -type f -exec cksum {} + | sort").stdout;
  const before = listing();
  const trap = `${box.bin}/trap`;
  for (const argv of [
    ["git", "reset", "--hard", "ahead"],
    ["git", "-c", `core.fsmonitor=${trap}`, `--exec-path=${box.bin}`, "checkout", "."],
    [`GIT_TRACE=${box.tmp}/ran`, "GIT_CONFIG=/dev/null", "git", "clean", "-fdx"],
    ["git", "stash", "clear"],
    ["find", ".", "-name", "a.txt", "-exec", trap, ";", "-fprint", `${box.tmp}/ran`, "-delete"],
    ["find", ".", "-name", "-fprint", "-delete", "-fls", `${box.tmp}/ran`, "-delete"],
    [trap],
  ]) {
    expect(box.rtk(["save", "--", ...argv])).toMatchObject({ status: 0, stdout: "", stderr: "" });
  }
  expect(box.exists(`${box.tmp}/ran`)).toBe(false);
  expect(listing()).toBe(before);
  box.bash("git -c core.fsmonitor= -c filter.x.clean= -c filter.x.process= -c core.hooksPath=/dev/null stash clear");
  expect(expectUndo(box)).toContain("1 stash");
  expect(box.exists(`${box.tmp}/ran`)).toBe(false);
});

test("rtk save before git's command takes that back, and not what the user edits afterwards", () => {
  const box = prepared(`${HISTORY}\necho work >> a.txt`);
  box.bash("rtk save -- git reset --hard && git reset -q --hard; echo later >> gone; echo later > new");
  expectUndo(box);
  expect(["a.txt", "gone", "new"].map(box.read)).toEqual(["one\ntwo\nwork\n", "one\nlater\n", "later\n"]);
});

test("git's discards are saved with checkpoints off, and past the size limit", () => {
  const config =
    "mkdir -p ~/.config/rtk; printf '[undo]\\ncheckpoints = false\\nmax_file_megabytes = 0.001' > ~/.config/rtk/config.toml";
  expectRecoverable(`${DIRTY}; seq 9999 >> a.txt; ${config}`, "git reset --hard");
});

test("a repository that uses SHA-256 is undone like any other", () => {
  const setup = "git init -q -b main --object-format=sha256; seq 9 > a; ln -s a link; git add .; git commit -qm one";
  expectRecoverable(setup, "sed -i 3d a; rm link; git commit -qam two; sh -c 'rm -rf .gi[t]'");
  expectRecoverable(setup, "sed -i 3d a; rm link; git commit -qam two");
});

test("a prompt that made the repository is taken back with it, and says so", () => {
  const box = prepared("echo mine > a.txt");
  const before = stateOf(box);
  for (const line of ["git init -q", "git add -A; git commit -qm one", "echo more >> a.txt"])
    agentRuns(box, line, { prompt_id: "p" });
  const after = stateOf(box);
  expect(expectUndo(box, "--prompt")).toContain("removed the repository in .git");
  expect(stateOf(box)).toEqual(before);
  expectRedo(box);
  expect(stateOf(box)).toEqual(after);
});
