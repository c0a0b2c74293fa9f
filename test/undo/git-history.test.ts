import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { begin } from "../support/backups.ts";
import {
  CURRENT_GIT,
  call,
  ends,
  everything,
  expectTakenBack,
  hasCurrentGit,
  newestId,
  project,
  script,
  userRuns,
} from "../support/losses.ts";
import { sandbox } from "../support/sandbox.ts";

const HISTORY = `echo two > notes.md; commit two; git tag -a v1 -m one; git tag light
git checkout -qb feature; echo work > work.js; commit work; git checkout -q main
git remote add origin ../remote; echo stashed >> app.js; git stash -q; echo staged > staged; git add staged`;
const PRUNE = "git reflog expire --expire=now --all; git gc -q --prune=now";
const CONFLICT =
  "git checkout -qb side; echo side > app.js; commit side; git checkout -q main; echo main > app.js; commit main";

describe("a script's damage to a repository is taken back", () => {
  test.each([
    "git branch -f feature main",
    "git branch -m feature renamed",
    "git tag -d light; git tag -f v1 feature",
    "git update-ref -d refs/heads/feature; git update-ref refs/notes/x HEAD",
    `git branch -D feature; git stash clear; git reset -q --hard; ${PRUNE}`,
    `git rm -q notes.md; git commit -q --amend -m two; git tag -d v1 light; git branch -D feature; ${PRUNE}`,
    "git remote remove origin; git config core.fileMode false",
    "git update-index --assume-unchanged app.js; git update-index --skip-worktree notes.md; rm staged",
    "rm -rf .git notes.md app.js",
    "rm -rf .git; git init -q -b trunk --template=; rm notes.md; commit fresh",
    "rm -rf .git/objects/*",
    "rm .git/index",
  ])("%s", (lines) => {
    const box = project(`repository .; ${HISTORY}`);
    call(box, "echo wanted >> app.js");
    const before = everything(box);
    script(box, lines);
    ends(0, box, "undo");
    expect(everything(box)).toEqual(before);
  });

  test("a repository that was made anew, and a redo brings the new one back", () => {
    const box = project(`repository .; ${HISTORY}`);
    expectTakenBack(box, () => script(box, "rm -rf .git; git init -q --template=; commit fresh"));
  });

  test("by the next try, if a lock of git's has stopped the first half-way", () => {
    const box = project(`repository .; ${HISTORY}`);
    const before = everything(box);
    script(box, "git reset -q --hard HEAD~");
    box.write(".git/index.lock", "");
    expect(ends(1, box, "undo")).toContain("index.lock");
    userRuns(box, "rm .git/index.lock");
    ends(0, box, "undo");
    expect(everything(box)).toEqual(before);
  });

  test("history that was packed, and rewritten by filter-branch", () => {
    const box = project(`repository .; echo secret > key; commit key; echo 2 > b; commit b; git gc -q`);
    const rewrite =
      "FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --index-filter 'git rm -q --cached --ignore-unmatch key'";
    expectTakenBack(box, () => script(box, `${rewrite}; git update-ref -d refs/original/refs/heads/main; ${PRUNE}`));
  });

  test("also when git prunes only calls later", () => {
    const box = project(`repository .; ${HISTORY}`);
    script(box, "git branch -D feature");
    const id = newestId(box);
    script(box, "git gc -q");
    userRuns(box, PRUNE);
    ends(0, box, "undo", id);
    expect(userRuns(box, "git show feature:work.js")).toBe("work\n");
  });

  const elsewhere = ["/dev/shm", "/var/tmp"].find((folder) => fs.statSync(folder).dev !== fs.statSync(os.tmpdir()).dev);

  test.each(["rm -rf .git notes.md", `git branch -D feature; git stash clear; ${PRUNE}`])(
    "with the store on another file system: %s",
    (lines) => {
      const env = { XDG_DATA_HOME: sandbox({}, elsewhere).home };
      const box = project(`repository .; ${HISTORY}`, { env });
      expect(fs.statSync(env.XDG_DATA_HOME).dev).not.toBe(fs.statSync(box.cwd).dev);
      expectTakenBack(box, () => script(box, lines));
    },
  );
});

test.each(["", "--sparse-index"])("a sparse checkout keeps its flags %s", (option) => {
  const commits =
    "mkdir mine theirs; echo 1 | tee mine/a theirs/b; commit; echo 2 | tee mine/a theirs/b theirs/c; commit";
  const box = project(`repository .; ${commits}; git sparse-checkout set ${option} mine`);
  expectTakenBack(box, () => script(box, "git reset -q --hard HEAD~"));
});

test("a tracked file that was gone with its folder, and that a call makes anew, goes again", () => {
  const box = project("repository .; random 9 src/old.js; commit; rm -r src");
  expectTakenBack(box, () => script(box, "random 9 src/old.js; rm app.js"));
});

test("local edits that git was told to overlook come back", () => {
  const box = project("repository .; git update-index --assume-unchanged app.js; echo local >> app.js");
  expectTakenBack(box, () => script(box, "git update-index --no-assume-unchanged app.js; git checkout -q app.js"));
});

test.each([
  ["stash", "git stash -q", "git stash list"],
  ["commit", "git commit -qam theirs", "git log -1 --format=%s other | grep theirs"],
])("a %s that was made in another worktree during the call stays", (_, theirs, check) => {
  const box = project("repository .; git worktree add -q ../other -b other; echo theirs >> ../other/app.js");
  const end = begin(box, { tool_input: { command: "rm app.js" } });
  userRuns(box, `rm app.js; cd ../other; ${theirs}`);
  end();
  ends(0, box, "undo");
  expect(box.exists("app.js")).toBe(true);
  expect(userRuns(box, check)).not.toBe("");
});

describe("a pushed commit", () => {
  const pushed = () =>
    project("repository .; git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main");

  test.each([
    ["by the step", "echo one > one.js; commit one; git push -q", ""],
    ["by the user since", "echo one > one.js; commit one", "git push -q"],
  ])("%s stops the undo until --force", (_, lines, later) => {
    const box = pushed();
    script(box, lines);
    const id = newestId(box);
    userRuns(box, later);
    const before = everything(box);
    expect(ends(1, box, "undo", id)).toMatch(/pushed.*--force/s);
    expect(everything(box)).toEqual(before);
    ends(0, box, "undo", id, "--force");
    expect(userRuns(box, "git status -sb")).toBe("## main...origin/main [behind 1]\n");
  });

  test("that was only pulled does not", () => {
    const box = pushed();
    userRuns(box, "git clone -qb main ../remote ../theirs; cd ../theirs; echo 1 > theirs.js; commit; git push -q");
    script(box, "git pull -q");
    ends(0, box, "undo", newestId(box));
    expect(userRuns(box, "git status -sb")).toBe("## main...origin/main [behind 1]\n");
  });
});

describe.runIf(hasCurrentGit)("with a current git", () => {
  function current(setup, format) {
    const box = project("", { env: { GIT_DEFAULT_REF_FORMAT: format } });
    fs.symlinkSync(CURRENT_GIT, path.join(box.bin, "git"));
    userRuns(box, `repository .; ${setup}`);
    return box;
  }

  test.each([
    [CONFLICT, "git cherry-pick side || true"],
    [CONFLICT, "git rebase side || true"],
    [`${CONFLICT}; git revert HEAD~ || true`, "git revert --abort"],
    [`${CONFLICT}; git merge side || echo resolved > app.js`, "git merge --abort"],
    [HISTORY, `git branch -D feature; git tag -d v1; git stash clear; ${PRUNE}`],
    [HISTORY, "rm -rf .git"],
  ])("and reftable (%#)", (setup, lines) => {
    const box = current(setup, "reftable");
    expect(box.exists(".git/reftable")).toBe(true);
    expectTakenBack(box, () => script(box, lines));
  });

  test("neither the hook nor an undo runs the hooks in git's config", () => {
    const events = ["reference-transaction", "post-index-change"].map(
      (name) => `git config --add hook.a.event ${name}`,
    );
    const box = current(`${HISTORY}; git config hook.a.command 'touch ~/ran; true'; ${events.join(";")}`, "files");
    const before = everything(box);
    script(box, "git reset -q --hard HEAD~; git stash drop -q; rm ~/ran");
    ends(0, box, "undo");
    expect(box.exists("~/ran")).toBe(false);
    expect(everything(box)).toEqual(before);
  });
});

describe("the hook", () => {
  test.each(["node_modules/.bin", "", "$PWD/bin"])("runs no git that %j on the PATH finds", (entry) => {
    const box = project("repository .; echo mine > notes.md");
    for (const folder of [".", "bin", "node_modules/.bin"]) {
      for (const name of ["git", "find"]) box.write(`${folder}/${name}`, "#!/bin/sh\ntouch ~/ran\n", 0o755);
    }
    const env = { PATH: `${entry.replace("$PWD", box.cwd)}:${box.env.PATH}` };
    call(box, "find . -name notes.md -delete", { env });
    expect(box.rtk(["undo"], { env }).status).toBe(0);
    expect([box.exists("~/ran"), box.read("notes.md")]).toEqual([false, "mine\n"]);
  });

  test("saves what the line names although git never answers", () => {
    const box = project("repository .; echo mine > notes.md");
    box.write("~/slow/git", "#!/bin/sh\nexec sleep 40\n", 0o755);
    const payload = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm notes.md" } };
    const env = { PATH: `${box.path("~/slow")}:${box.env.PATH}` };
    // Copilot's limit. The benchmark holds the hook to its own.
    expect(box.hook("claude", { ...payload, session_id: "s", cwd: box.cwd }, { env, timeout: 30_000 })).toBeUndefined();
    userRuns(box, "rm notes.md");
    ends(0, box, "undo");
    expect(box.read("notes.md")).toBe("mine\n");
  });
});
