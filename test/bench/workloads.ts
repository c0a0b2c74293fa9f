import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CACHE, claudePayload, RTK, report, run, scratch, tokens } from "./support.ts";

const FIXTURES = path.join(CACHE, "workloads");
/** Two `cat`s of huge files, which would outweigh everything else. */
const HUGE = ["cat-log", "cat-json"];
/** About what an agent shows its model. A fact beyond it counts as lost. */
const SEEN = 30_000;

/** Runs each case twice in a fresh copy of its project: as typed, and as Claude's hook rewrites it. */
export function workloads() {
  buildFixtures();
  const { folder, env: base } = scratch();
  const toolchains = Object.entries({ RUSTUP_HOME: ".rustup", PYENV_ROOT: ".pyenv" }).map(([name, usual]) => [
    name,
    process.env[name] ?? path.join(os.homedir(), usual),
  ]);
  const quiet = { NO_COLOR: "1", TZ: "UTC", npm_config_update_notifier: "false", PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" };
  const env = { ...base, ...Object.fromEntries(toolchains), ...quiet };
  const attempt = ({ dir, command }, hooked) => {
    const cwd = freshCopy(path.join(folder, "work"), dir);
    const answer = hooked && run([RTK, "hook", "claude"], { cwd, env, input: claudePayload(command, cwd) }).stdout;
    const line = answer ? JSON.parse(answer).hookSpecificOutput.updatedInput.command : command;
    return run(["bash", "-c", `exec 2>&1\n${line}`], { cwd, env });
  };

  const cases = fs
    .readFileSync(path.join(import.meta.dirname, "workloads/cases.jsonl"), "utf8")
    .trim()
    .split("\n");
  const rows = cases.map(JSON.parse).map((entry) => {
    const [raw, compact] = [attempt(entry, false), attempt(entry, true)];
    if (!entry.facts.every((fact) => holds(raw.stdout, fact)))
      throw new Error(`${entry.id} needs a missing tool:\n${raw.stdout}`);
    const lost = entry.facts.filter((fact) => !holds(compact.stdout.slice(0, SEEN), fact)).length;
    return {
      ...entry,
      raw: tokens(raw.stdout),
      compact: tokens(compact.stdout),
      lost,
      sameExit: raw.status === compact.status,
    };
  });

  const sum = (list, key) => list.reduce((total, row) => total + row[key], 0);
  const saved = (list) => 100 * (1 - sum(list, "compact") / sum(list, "raw"));
  const detail = (list) => `${sum(list, "raw")} to ${sum(list, "compact")} tokens`;
  for (const row of rows) report(row.id, saved([row]), { unit: "%", detail: detail([row]) });
  const everyday = rows.filter(({ id }) => !HUGE.includes(id));
  report(`Tokens saved in ${everyday.length} everyday commands`, saved(everyday), {
    atLeast: 60,
    unit: "%",
    detail: detail(everyday),
  });
  report("Facts lost", sum(rows, "lost"), { atMost: 0, detail: `of ${rows.flatMap(({ facts }) => facts).length}` });
  report("Exit codes changed", rows.filter(({ sameExit }) => !sameExit).length, { atMost: 0 });
  report("Outputs larger than raw", rows.filter(({ raw, compact }) => compact > raw).length, { atMost: 0 });
}

/** A fact made of digits must be a whole number in the output. */
const holds = (output, fact) =>
  /^\d+$/.test(fact) ? new RegExp(`(?<!\\d|\\d\\.)${fact}(?!\\d|\\.\\d)`).test(output) : output.includes(fact);

function buildFixtures() {
  if (fs.existsSync(FIXTURES)) return;
  fs.rmSync(`${FIXTURES}.new`, { recursive: true, force: true });
  const { status, stderr } = run(["bash", path.join(import.meta.dirname, "workloads/make.sh"), `${FIXTURES}.new`]);
  if (status !== 0) throw new Error(stderr);
  fs.renameSync(`${FIXTURES}.new`, FIXTURES);
}

function freshCopy(work, dir) {
  fs.rmSync(work, { recursive: true, force: true });
  const filter = (source) => path.basename(source) !== "node_modules";
  fs.cpSync(FIXTURES, work, { recursive: true, preserveTimestamps: true, filter });
  // Each package is linked, so that caches written into node_modules stay in the copy.
  const [installed, linked] = [FIXTURES, work].map((root) => path.join(root, "node/node_modules"));
  fs.mkdirSync(linked);
  for (const name of fs.readdirSync(installed)) fs.symlinkSync(path.join(installed, name), path.join(linked, name));
  return path.join(work, dir);
}
