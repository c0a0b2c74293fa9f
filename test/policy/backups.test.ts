import { expect, test } from "vitest";
import { rewritten as inProject } from "../support/policy.ts";

const rewritten = (command, more) => inProject(command, { mayExist: (path) => path === "src", ...more });

const FLAT = { asksAboutGroups: true };
const SHELL = { ...FLAT, route: "shell" };
const ALLOW_ALL = {
  settings: { rules: [{ effect: "allow", text: "*", mayMatch: () => true }] },
};

test.each([
  ["rm -r notes", "rtk save -- rm -r notes && rm -r notes"],
  ["rm a; rm a", "rtk save -- rm a && rm a; rtk save -- rm a && rm a"],
  ["X=1 rm a 2>/dev/null", "rtk save -- rm a && X=1 rm a 2>/dev/null"],
  ["yes | rm -i a", "rtk save -- rm -i a && yes | rm -i a"],
  ["ls | xargs rm", "ls | rtk save -- xargs rm | xargs rm"],
  ["test -f a || rm b", "test -f a || { rtk save -- rm b && rm b; }"],
  ["test -f a || rm b", "test -f a || rtk save --invert -- rm b || rm b", FLAT],
  ["set -e; rm a", "set -e; (rtk save -- rm a && rm a)"],
  ["rm $(cat list)", 'function rm { rtk save -- rm "$@" && command rm "$@"; }; rm $(cat list)'],
  ["PATH=/bin; rm a", "PATH=/bin; /opt/rtk save -- rm a && rm a"],
  ["export HOME=/tmp/h; rm a", "export HOME=/tmp/h; HOME=/home/user rtk save -- rm a && rm a"],
  ["rm a && git status", "rtk save -- rm a && rm a && rtk git status"],
  ["git checkout src", "rtk save -- git checkout src && git checkout src"],
  ['git checkout "$x"/a', 'rtk save -- git checkout "$x"/a && git checkout "$x"/a'],
  ["rm a", "rtk save -- rm a && rm a", { ...ALLOW_ALL, handsOff: "plan mode" }],
  ["rm a", "rm a", SHELL],
  ["command rm a", "rtk save -- command rm a && command rm a", SHELL],
  ["rm a &", "rtk save -- rm a && rm a &", SHELL],
])("%s -> %s, and no further", async (command, expected, more = {}) => {
  expect(await rewritten(command, more)).toBe(expected);
  expect(await rewritten(expected, more)).toBe(expected);
});

test.each([
  "git commit -m 'rm -rf and git reset --hard'",
  "cat <<'END'\nrm a\nEND",
  "echo a # rm a",
  "git checkout main",
  "git checkout -b fix origin/main",
  "git switch main",
  "git reset HEAD~1",
  "git clean -n",
  "git stash -m drop",
  "git branch -d merged",
  "command -v rm",
  "echo a | xargs echo rm",
  "bash -c 'echo rm a'",
])("no step for %s", async (command) => {
  expect(await rewritten(command)).not.toContain("save");
});
