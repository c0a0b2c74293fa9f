// Holds `rtk undo` to `git revert`: each commit of one repository is also a step in a folder beside it.
import { spawnSync } from "node:child_process";
import path from "node:path";

/**
 * Plays the last `count` commits of the repository at `source` as calls in the empty folder `cwd`, and takes back each
 * in both. Gives, for each that git can revert, whether rtk ended with 0 and left the same bytes. `source` is changed.
 */
export function compareWithRevert({ source, cwd, env, count }) {
  const run = (argv, options) => spawnSync(argv[0], argv.slice(1), { cwd, env, encoding: "utf8", ...options });
  const git = (...args) => run(["git", ...args], { cwd: source });
  const [base, ...commits] = git("rev-list", "--first-parent", "--reverse", `-${count + 1}`, "HEAD")
    .stdout.trim()
    .split("\n");
  const index = path.join(source, ".git/played-index");
  const onProject = (...args) =>
    run(["git", `--git-dir=${source}/.git`, "--work-tree=.", ...args], { env: { ...env, GIT_INDEX_FILE: index } });
  const play = (commit) => onProject("read-tree", "--reset", "-u", commit);
  const treeOfProject = () => onProject("add", "-A") && onProject("write-tree").stdout;

  play(base);
  run(["sh", "-c", "git init -q; git add -A; git commit -qm base"]);
  for (const commit of commits) {
    const call = { session_id: "s", cwd, tool_name: "Bash", tool_input: { command: `apply ${commit}` } };
    const hook = (hook_event_name) =>
      run(["rtk", "hook", "claude"], { input: JSON.stringify({ ...call, hook_event_name, tool_use_id: commit }) });
    hook("PreToolUse");
    play(commit);
    hook("PostToolUse");
  }
  const steps = JSON.parse(run(["rtk", "undo", "--list", "--format", "json"]).stdout);
  const last = treeOfProject();

  return commits.flatMap((commit) => {
    const expected = git("revert", "--no-commit", commit).status === 0 && git("write-tree").stdout;
    git("reset", "--hard");
    const step = steps.find(({ command }) => command.endsWith(commit));
    if (!expected || expected === last) return [];
    const { status, stdout, stderr } = run(["rtk", "undo", `${step?.id}`]);
    const found = treeOfProject();
    const difference = git("diff", expected.trim(), found.trim()).stdout;
    if (found !== last) run(["rtk", "redo"]);
    if (treeOfProject() !== last) throw new Error(`rtk redo did not bring back ${commit}`);
    return { commit, isSame: status === 0 && found === expected, story: `${stdout}${stderr}${difference}` };
  });
}
