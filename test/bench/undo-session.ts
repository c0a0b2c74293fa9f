import fs from "node:fs";
import path from "node:path";
import { ifReachable } from "../../src/system/byte-paths.ts";
import { installed } from "./startup.ts";
import { RTK, run, scratch } from "./support.ts";

/** A repository with 20 changed and 10 untracked files and a small ignored one, for a session of Claude's. */
export function repository(files) {
  const { folder, env: base } = scratch();
  const [cwd, rtk] = [path.join(folder, "project"), installed(RTK, folder)];
  const env = { ...base, PATH: `${path.dirname(rtk)}:${base.PATH}`, CLAUDE_ENV_FILE: path.join(folder, "env") };
  const write = (name, lines) => {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), `// ${name}\n${"export const value = 1;\n".repeat(lines)}`);
  };
  /** Writes so many small files, 50 to a folder. */
  const fill = (top, count) => {
    for (let at = 0; at < count; at++) write(`${top}/${Math.floor(at / 50)}/${at % 50}.ts`, at < 50 ? 200 : 1);
  };
  const shell = (line) => run(["bash", "-c", line], { cwd, env });
  fill("src", files);
  // In a second that is past, or git would compare the content of every file.
  shell(`printf '.env\\ndata/\\n' > .gitignore; git init -q; git add .; sleep 2; git status
    git -c gc.auto=0 -c user.name=Test -c user.email=test@example.invalid commit -qm start; git gc -q`);
  for (let at = 0; at < 20; at++) write(`src/0/${at}.ts`, 201);
  for (const name of [".env", ...Array.from({ length: 10 }, (_, at) => `new${at}.ts`)]) write(name, 200);

  const payload = (hook_event_name, fields) => JSON.stringify({ session_id: "s", cwd, hook_event_name, ...fields });
  const hook = (event, fields) => run([rtk, "hook", "claude"], { cwd, env, input: payload(event, fields) });
  let loader = "";
  const bare = (command, first = "") => shell(`exec 2>&1\n${first}\neval '${command}'`);
  const isRtk = (pid) => ifReachable(() => fs.readlinkSync(`/proc/${pid}/exe`)) === rtk;
  return {
    ...{ folder, cwd, env, fill, shell, payload, hook, bare },
    start() {
      hook("SessionStart");
      loader = fs.readFileSync(env.CLAUDE_ENV_FILE, "utf8");
    },
    call(command, more = {}) {
      const fields = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID(), ...more };
      hook("PreToolUse", fields);
      bare(command, loader);
      hook("PostToolUse", fields);
      hook("PostToolBatch", { tool_calls: [fields] });
    },
    /** Waits for all that rtk does in the background. */
    settle() {
      while (fs.readdirSync("/proc").some((name) => /^\d+$/.test(name) && isRtk(name))) Bun.sleepSync(50);
    },
    /** Gives rtk's output, and throws unless it ends with 0. */
    rtk(...args) {
      const { status, stdout, stderr } = run([rtk, ...args], { cwd, env });
      if (status !== 0) throw new Error(`rtk ${args.join(" ")} ended with ${status}: ${stdout}${stderr}`);
      return stdout;
    },
  };
}
