// The time that undo adds to a call, and that its views take.
import fs from "node:fs";
import path from "node:path";
import { BYTECODE } from "../../scripts/compile.mjs";
import { emptyExecutable } from "./startup.ts";
import { interleaved, report, run, scratch } from "./support.ts";
import { repository } from "./undo-session.ts";

const [FOLDERS, FILES_EACH, ROUNDS] = [100, 100, 9];
const [FILES, STEPS] = [20_000, 2000];
const [READING, WRITING] = ["ls -l src/0", "sed -i s/1/11/ src/0/1.ts; ls -l src/0"];

export function undo() {
  const session = usualCalls(FILES, { reading: 7, writing: 2.5 });
  longHistory(session, STEPS);
  manyOtherFiles(FILES, "untracked", 7);
  manyOtherFiles(FILES, "ignored", 7);
  largeDeletion();
  stalledGit();
}

/** Ten times as many files, for which there are no targets. */
export function undoHuge() {
  usualCalls(10 * FILES, {});
  manyOtherFiles(10 * FILES, "ignored");
}

const ratio = (what, value, base, atMost = Infinity) =>
  report(what, value / base, { atMost, unit: "×", detail: `${value.toFixed(0)} / ${base.toFixed(1)} ms` });

/** Medians for `git status`, and for all that rtk adds: the three hooks, the shell's functions, and compacting `ls`. */
function measureCalls({ cwd, env, bare, call, rtk, settle }, files, more = {}) {
  // The calls that finish the first look at a huge repository.
  for (let calls = 0; calls < files / FILES; calls++) call(WRITING);
  settle();
  const tasks = {
    status: () => run(["git", "status"], { cwd, env }),
    bareReading: () => bare(READING),
    bareWriting: () => bare(WRITING),
    ...more,
    reading: () => call(READING),
    writing: () => call(WRITING),
  };
  const ms = interleaved(tasks, files > FILES ? 11 : 41);
  const [step] = JSON.parse(rtk("undo", "--list", "--format=json"));
  if (step.summary !== "changed 1 file (src/0/1.ts)") throw new Error(`the last step is wrong: ${step.summary}`);
  const reading = ms.reading - ms.bareReading;
  return { ...ms, reading, writing: ms.writing - ms.bareWriting - reading };
}

export function usualCalls(files, atMost) {
  const session = repository(files);
  const { folder, cwd, env, bare, call } = session;
  const empty = emptyExecutable(folder, "empty", BYTECODE);
  session.start();
  const { first } = interleaved({ first: () => call(WRITING) }, 1);
  const ms = measureCalls(session, files, {
    empty: () => run([empty], { cwd, env }),
    bareUncovered: () => bare("cat new1.ts"),
    uncovered: () => call("cat new1.ts"),
  });
  const [starts, runs] = ["empty executables", "runs of `git status`"].map((unit) => `in ${unit}, at ${files} files`);
  const uncovered = ms.uncovered - ms.bareUncovered;
  ratio(`Added to a reading call that is not compacted, ${starts}`, uncovered, ms.empty, atMost.reading);
  ratio(`Added to a compacted reading call, ${starts}`, ms.reading, ms.empty, atMost.reading);
  ratio(`Added to a writing call beyond that, ${runs}`, ms.writing, ms.status, atMost.writing);
  ratio(`The first writing call, ${runs}`, first, ms.status);
  return session;
}

/** The same call, and the views, after many steps: 20 to a prompt, on 50 files in turn. */
export function longHistory(session, steps) {
  const { cwd, env, call, rtk } = session;
  const play = (step) => call(`echo ${step} >> src/1/${step % 50}.ts`, { prompt_id: `${Math.floor(step / 20)}` });
  for (let step = 0; step < steps; step++) play(step);
  const views = ["undo --list", "undo --list --file src/1/7.ts", "changes"];
  const tasks = Object.fromEntries(views.map((view) => [view, () => rtk(...view.split(" "))]));
  if (!rtk("changes").includes(`+${steps - 1}\n`)) throw new Error("the last prompt's diff lacks its last line");
  const viewed = interleaved({ ...tasks, status: () => run(["git", "status"], { cwd, env }) }, ROUNDS);
  const unit = `after ${steps} steps, in runs of \`git status\``;
  for (const view of views) ratio(`\`rtk ${view}\` ${unit}`, viewed[view], viewed.status, 10);
  const ms = measureCalls(session, FILES);
  ratio(`Added to a writing call ${unit}`, ms.writing, ms.status, 2.5);
}

/** As many untracked or ignored files as tracked ones, once the session's start has copied them. */
export function manyOtherFiles(files, kind, atMost) {
  const session = repository(files);
  session.fill(kind === "ignored" ? "data" : "drafts", files);
  session.start();
  session.settle();
  const ms = measureCalls(session, files);
  const what = `Added to a writing call with ${files} tracked and ${files} ${kind} files, in runs of \`git status\``;
  ratio(what, ms.writing, ms.status, atMost);
}

export function stalledGit() {
  const { folder, env, hook } = repository(50);
  fs.mkdirSync(path.join(folder, "stalled"));
  fs.writeFileSync(path.join(folder, "stalled/git"), "#!/bin/sh\nexec sleep 60\n", { mode: 0o755 });
  env.PATH = `${folder}/stalled:${env.PATH}`;
  const call = { tool_name: "Bash", tool_input: { command: "rm new1.ts; git clean -fd" } };
  const { pre } = interleaved({ pre: () => hook("PreToolUse", call) }, 1);
  report("The hook, when git never answers", pre / 1000, { atMost: 10, unit: " s" });
}

/** What the backup adds to a large deletion. */
function largeDeletion() {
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
