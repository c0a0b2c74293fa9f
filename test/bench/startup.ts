import fs from "node:fs";
import path from "node:path";
import { BYTECODE, compile } from "../../scripts/compile.mjs";
import { CACHE, claudePayload, cpuMilliseconds, medians, RTK, report, run, scratch } from "./support.ts";

const ROUNDS = 101;
const PEER = "cc-safety-net@2.4.5";
const RECORDED = 100_000;
const SHORT_CONFIG = 'exclude_commands = ["curl"]\n';
const READING_PIPELINE = `find "$PWD" -name '*.ts' | head -5`;
const FULL_CONFIG = `${SHORT_CONFIG}outputs.max_age_days = 14
filters.deploy = { match_command = "^deploy", max_lines = 40 }
guard.rules = [{ id = "tags", action = "warn", match = ["git", "tag"], message = "CI makes tags." }]`;

/** Start-up costs in CPU time, as ratios to an empty Bun executable in the same run. */
export function startup() {
  const { folder, env } = scratch();
  const rtk = installed(RTK, folder);
  env.PATH = `${path.dirname(rtk)}:${process.env.PATH}`;
  const cwd = dirtyRepository(folder, env);
  const busy = { ...env, HOME: path.join(folder, "busy") };
  for (const home of [env, busy]) run([rtk, "init"], { env: home });
  run([rtk, "git", "status"], { cwd, env: busy });
  multiplyStatistics(busy.HOME);

  const empty = emptyExecutable(folder, "empty", BYTECODE);
  const emptyAheadOfTime = emptyExecutable(folder, "empty-aot", ["--aot"]);
  const peer = installPeer();
  const configured = (name, text) => {
    fs.mkdirSync(path.join(folder, name, "rtk"), { recursive: true });
    fs.writeFileSync(path.join(folder, name, "rtk/config.toml"), text);
    return { ...env, XDG_CONFIG_HOME: path.join(folder, name) };
  };
  fs.writeFileSync(path.join(cwd, "package.json"), JSON.stringify({ scripts: { fresh: "psql -c 'DROP TABLE t'" } }));
  const input = claudePayload("git status", cwd);
  const start = JSON.stringify({ session_id: "checked-in", cwd, hook_event_name: "SessionStart" });
  run([rtk, "hook", "claude"], { env: { ...env, CLAUDE_ENV_FILE: path.join(folder, "env") }, input: start });
  const task =
    (argv, { input = "", ...options } = {}) =>
    () =>
      cpuMilliseconds(Bun.spawnSync(argv, { cwd, env, stdin: Buffer.from(input), ...options }).resourceUsage);
  const merged = (argv, options) => task(["sh", "-c", 'exec "$@" 2>&1', "sh", ...argv], options);
  const ms = medians(
    {
      empty: task([empty], { input }),
      emptyAheadOfTime: task([emptyAheadOfTime], { input }),
      hook: task([rtk, "hook", "claude"], { input }),
      configured: task([rtk, "hook", "claude"], { input, env: configured("short", SHORT_CONFIG) }),
      withRules: task([rtk, "hook", "claude"], { input, env: configured("full", FULL_CONFIG) }),
      question: task([rtk, "hook", "claude"], {
        input: claudePayload("npm run fresh", cwd),
        // This call may write. Elsewhere, the next task would pay for ending its step.
        env: { ...env, HOME: path.join(folder, "writing") },
      }),
      checkedIn: task([rtk, "hook", "claude"], { input: claudePayload("git status", cwd, "checked-in") }),
      pipeline: task([rtk, "hook", "claude"], { input: claudePayload(READING_PIPELINE, cwd, "checked-in") }),
      functions: task([rtk, "shell-functions", "eval 'git status'"]),
      peer: task([peer, "hook", "--coding-cli"], { input }),
      git: merged(["git", "status"]),
      wrapped: merged([rtk, "git", "status"]),
      busy: merged([rtk, "git", "status"], { env: busy }),
    },
    ROUNDS,
  );
  const ratio = (what, value, base, limits) =>
    report(what, value / base, { unit: "×", detail: `${value.toFixed(1)} / ${base.toFixed(1)} ms`, ...limits });
  ratio("Hook decision that rewrites", ms.hook, ms.empty, { atMost: 2 });
  ratio("The same, against an empty ahead-of-time build", ms.hook, ms.emptyAheadOfTime);
  ratio("Hook decision on the shell route", ms.checkedIn, ms.empty, { atMost: 2 });
  ratio("The same, for a reading pipeline with find", ms.pipeline, ms.empty, { atMost: 2 });
  ratio("Hook decision that rewrites, with a config file", ms.configured, ms.empty, { atMost: 2 });
  ratio("The same, with a guard rule and a filter in it", ms.withRules, ms.empty, { atMost: 2 });
  ratio("A pack's question about SQL in a package script, with the call's checkpoint", ms.question, ms.empty);
  ratio("Defining the shell route's functions", ms.functions, ms.empty);
  ratio("Overhead of `rtk git status`", ms.wrapped - ms.git, ms.empty, { atMost: 2 });
  ratio(`Hook of ${PEER}, against rtk's`, ms.peer, ms.hook, { atLeast: 8 });
  ratio(`\`rtk git status\` with ${RECORDED} recorded commands, against none`, ms.busy, ms.wrapped, { atMost: 1.05 });
  const { gain } = medians({ gain: task([rtk, "gain", "--all"], { env: busy }) }, 5);
  report("`rtk gain --all` over them", gain, { atMost: 1000, unit: " ms" });
  report("Size of the binary", fs.statSync(rtk).size / 1e6, { atMost: 100, unit: " MB" });
}

function dirtyRepository(folder, env) {
  const cwd = path.join(folder, "project");
  const script = `git init -q "$1" && cd "$1" && touch a b c && git add . &&
    git -c user.name=Test -c user.email=test@example.invalid commit -qm start && echo 1 | tee a b new1 new2 && git add a`;
  run(["sh", "-c", script, "sh", cwd], { env });
  return cwd;
}

function multiplyStatistics(home) {
  const file = path.join(home, ".local/share/rtk/statistics-v1/events.jsonl");
  const event = JSON.parse(fs.readFileSync(file, "utf8"));
  const earlier = (_, index) =>
    JSON.stringify({ ...event, time: event.time - (RECORDED - index) * 300_000, name: `tool${index % 50}` });
  fs.writeFileSync(file, Array.from({ length: RECORDED }, earlier).join("\n"));
}

export function emptyExecutable(folder, name, mode) {
  const [entry, outfile] = ["empty.ts", name].map((file) => path.join(folder, file));
  fs.writeFileSync(entry, "");
  compile(entry, outfile, mode);
  return installed(outfile, folder);
}

/** A copy, as an install makes one. While it is cached, a file as the compiler wrote it starts up to a third later. */
export function installed(executable, folder) {
  const copy = path.join(folder, "bin", path.basename(executable));
  fs.mkdirSync(path.dirname(copy), { recursive: true });
  fs.copyFileSync(executable, copy);
  return copy;
}

function installPeer() {
  const prefix = path.join(CACHE, PEER);
  const program = path.join(prefix, "node_modules/.bin/cc-safety-net");
  if (!fs.existsSync(program)) run(["npm", "install", "--prefix", prefix, "--ignore-scripts", PEER]);
  return program;
}
