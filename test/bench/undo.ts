import fs from "node:fs";
import path from "node:path";
import { BYTECODE } from "../../scripts/compile.mjs";
import { emptyExecutable, installed } from "./startup.ts";
import { interleaved, RTK, report, run, scratch } from "./support.ts";

const [FOLDERS, FILES_EACH, ROUNDS] = [100, 100, 9];

const STEPS = 1000;

export function undo() {
  for (const files of [20_000, 200_000]) checkpoints(files);
  storeSize();
  largeDeletion();
}

/** A repository with 20 changed and 10 untracked files and a small ignored one, and a session of Claude's in it. */
function session(files) {
  const { folder, env: base } = scratch();
  const [cwd, rtk] = [path.join(folder, "project"), installed(RTK, folder)];
  const env = { ...base, PATH: `${path.dirname(rtk)}:${base.PATH}`, CLAUDE_ENV_FILE: path.join(folder, "env") };
  const write = (name, lines) => {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), `// ${name}\n${"export const value = 1;\n".repeat(lines)}`);
  };
  const shell = (line) => run(["bash", "-c", line], { cwd, env });
  for (let at = 0; at < files; at++) write(`src/${Math.floor(at / 50)}/${at % 50}.ts`, at < 50 ? 200 : 1);
  // In a second that is past, or git would compare the content of every file.
  shell(`echo .env > .gitignore; git init -q; git add .; sleep 2; git status
    git -c gc.auto=0 -c user.name=Test -c user.email=test@example.invalid commit -qm start; git gc -q`);
  for (let at = 0; at < 20; at++) write(`src/0/${at}.ts`, 201);
  for (const name of [".env", ...Array.from({ length: 10 }, (_, at) => `new${at}.ts`)]) write(name, 200);

  const hook = (hook_event_name, fields) =>
    run([rtk, "hook", "claude"], {
      cwd,
      env,
      input: JSON.stringify({ session_id: "s", cwd, hook_event_name, ...fields }),
    });
  hook("SessionStart");
  const loader = fs.readFileSync(env.CLAUDE_ENV_FILE, "utf8");
  const bare = (command, first = "") => shell(`exec 2>&1\n${first}\neval '${command}'`);
  const call = (command) => {
    const fields = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
    hook("PreToolUse", fields);
    bare(command, loader);
    hook("PostToolUse", fields);
  };
  return { folder, cwd, env, bare, call };
}

/** All that rtk adds to a call: both hooks, the shell's functions, and for `ls` the compaction. */
export function checkpoints(files) {
  const { folder, cwd, env, bare, call } = session(files);
  const empty = emptyExecutable(folder, "empty", BYTECODE);
  const [reading, writing] = ["ls -l src/0", "sed -i s/1/11/ src/0/1.ts; ls -l src/0"];
  const first = interleaved({ call: () => call(writing) }, 1).call;
  // The calls that finish the first look at a huge repository.
  for (let more = 0; more < files / 20_000; more++) call(writing);
  const tasks = {
    empty: () => run([empty], { cwd, env }),
    status: () => run(["git", "status"], { cwd, env }),
    bareReading: () => bare(reading),
    bareWriting: () => bare(writing),
    bareUncovered: () => bare("cat new1.ts"),
    uncovered: () => call("cat new1.ts"),
    reading: () => call(reading),
    writing: () => call(writing),
  };
  const ms = interleaved(tasks, files > 20_000 ? 11 : 41);
  const ratio = (what, value, base, atMost) =>
    report(`${what}, at ${files} files`, value / base, {
      // The targets are for the smaller repository.
      atMost: files > 20_000 ? Infinity : atMost,
      unit: "×",
      detail: `${value.toFixed(0)} / ${base.toFixed(1)} ms`,
    });
  const [step] = JSON.parse(run([RTK, "undo", "--list", "--format=json"], { cwd, env }).stdout);
  if (step.summary !== "changed 1 file (src/0/1.ts)") throw new Error(`the last step is wrong: ${step.summary}`);
  const added = ms.reading - ms.bareReading;
  ratio(
    "Added to a reading call that is not compacted, in empty executables",
    ms.uncovered - ms.bareUncovered,
    ms.empty,
    7,
  );
  ratio("Added to a compacted reading call, in empty executables", added, ms.empty, 7);
  ratio(
    "Added to a writing call beyond that, in runs of `git status`",
    ms.writing - ms.bareWriting - added,
    ms.status,
    3.5,
  );
  ratio("The first writing call, in runs of `git status`", first, ms.status, Infinity);
}

function storeSize() {
  const { env, call } = session(2000);
  for (let step = 0; step < STEPS; step++) call(`echo ${step} >> src/0/${step % 50}.ts`);
  const kilobytes = Number.parseInt(run(["du", "-sk", path.join(env.HOME, ".local/share/rtk/steps-v1")]).stdout, 10);
  report(`The store after ${STEPS} steps that each change a file of 5 KB`, kilobytes / 1000, { unit: " MB" });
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
