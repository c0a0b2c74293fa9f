import { describe, expect, test } from "vitest";
import { NOISY } from "../support/hooks.ts";
import { runOnRoute, SHELLS } from "../support/routes.ts";
import { sandbox } from "../support/sandbox.ts";

// Each line could tell a wrapped program from a bare one. It runs bare and on both routes, and must print the same.

const script = (body) => `#!/bin/sh\n${body}\n`;
/** Says whether the job that `$!` names is the program itself. */
const JOB = 'make pid >pid & job=$!; wait; [ "$job" = "$(cat pid)" ] && echo itself';
const LOOKUP = "command -v make; command -v rspec || echo missing";

function project(files) {
  const box = sandbox();
  box.tool("make", 'case $1 in pid) echo $$ ;; fail) exit 3 ;; *) echo "made $*" ;; esac');
  for (const [name, text] of Object.entries(files)) box.write(name, text, 0o755);
  return box;
}

/** Takes out the process ids, times and line numbers, and the name that bash gives the code that it runs. */
const comparable = ({ output, status }) => ({
  status,
  output: output
    .replace(/^(\S*bash|environment|main): (line \d+: )?/gm, "")
    .replace(/^ *\d+ (Segmentation fault) +(\(core dumped\) )?/gm, "$1 ")
    .replace(/\d+\.\d+|\d+%/g, "N"),
});

const KINDS = [
  ["a crash", "ulimit -c 0; ./test.sh; echo $?", { "test.sh": script("kill -SEGV $$") }],
  ["a missing program", "golangci-lint run; echo $?", {}, { routes: ["shell"] }],
  ["a script that cannot be run", "chmod -x test.sh; ./test.sh; echo $?", { "test.sh": "" }, { routes: ["shell"] }],
  [
    "a handler for missing programs",
    "command_not_found_handle() { echo no $1; }; command_not_found_handler() { echo no $1; }; golangci-lint run",
  ],
  ["~ in PATH", 'PATH="~/bin:$PATH"; make', { "~/bin/make": script("echo my own") }],
  ["a program put into the shell's table", "hash -p /bin/echo make 2>/dev/null || hash make=/bin/echo; make hashed"],
  ["an ERR trap", "set -E 2>/dev/null; trap 'echo \"failed: ${BASH_COMMAND-}\"' ERR; make fail; :"],
  ["a DEBUG trap", "trap 'echo \"next: ${BASH_COMMAND-}\"' DEBUG; make"],
  [
    "an ERR trap in a sourced file",
    ". ./env.sh; make fail; :",
    { "env.sh": "set -E; trap 'echo \"failed: ${BASH_COMMAND-}\"' ERR" },
  ],
  ["a trace", "set -x; make"],
  ["a trace by its long name", "set -o xtrace; make"],
  ["$!", `make; ${JOB}`],
  ["$! in a sourced function", ". ./env.sh; make; start", { "env.sh": `start() { ${JOB}; }` }],
  ["$! in the user's function", "make; start", {}, { snapshot: `start() { ${JOB}; }` }],
  ["$! in an eval", `make; code='${JOB}'; eval "$code"`],
  ["a lookup", `${LOOKUP}; type make; make; false && rspec`],
  ["a lookup in a sourced file", "source ./.env; make; false && rspec", { ".env": LOOKUP }],
  ["a lookup two files down", "source ./env.sh; make; false && rspec", { "env.sh": ". ./more.sh", "more.sh": LOOKUP }],
  ["a lookup in a file that the line writes", `echo '${LOOKUP}' > .env; . ./.env; make`, { ".env": "A=1" }],
  ["a lookup in the user's function", "look; make; false && rspec", {}, { snapshot: `look() { ${LOOKUP}; }` }],
  ["a list of the functions", "make; typeset -f"],
  ["a function in a sourced file", ". ./env.sh; make", { "env.sh": "make() { echo mine; }" }],
  ["descriptor 9", "exec 9>lock; ./test.sh; cat lock", { "test.sh": script("echo nine >&9") }],
  [
    "set -e around a failure",
    "set -e; make; if make fail >/dev/null; then :; fi; make fail || echo on; make fail; echo no",
  ],
  ["a small stack", "ulimit -s 128; make"],
  ["a small stack from a sourced file", ". ./.env; make", { ".env": "ulimit -s 128" }],
  ["a small stack in zsh's words", "limit stacksize 128 2>/dev/null; make"],
  ["an ignored signal", "trap '' USR1; ./test.sh", { "test.sh": script("kill -USR1 $$; echo survived") }],
  ["no PATH", "make; unset PATH; make 2>/dev/null; echo $?"],
  ["a function that is not there", "make; readonly -f make; export -f make; unset -f make; echo $?"],
  ["variables that rtk's runtime would obey", "BUN_JSC_dumpOptions=1 make; MIMALLOC_VERBOSE=1 make"],
  ["a limit on open files", "ulimit -Sn 200; ./test.sh", { "test.sh": script("ulimit -n") }],
  ["BUN_OPTIONS", "export BUN_OPTIONS='--preload ./gone.js'; make"],
  ["BUN_OPTIONS from a sourced file", "source ./.env; make", { ".env": "export BUN_OPTIONS='--preload ./gone.js'" }],
  ["BUN_OPTIONS from a substitution", "export $(cat .env); make", { ".env": "BUN_OPTIONS=--preload=./gone.js" }],
  ["BUN_OPTIONS from the agent that rtk starts with", "make", {}, { env: { BUN_OPTIONS: "--smol" } }],
  [
    "BUN_OPTIONS from the agent",
    "cd sub; make",
    { "a.js": "", "sub/b": "" },
    { env: { BUN_OPTIONS: "--preload ./a.js" } },
  ],
  [
    "a deleted folder",
    "mkdir -p gone/in; cd gone/in; rm -r ../../gone; /bin/ls -l /dev/null >/dev/null; git --version; git status",
  ],
  ["a folder that a subshell deleted", "mkdir d; cd d; (cd ..; rm -r d); git status"],
  ["a folder that a pattern deleted", "mkdir d1; cd d1; rm -r ../d[0-9]*; git status"],
  ["a folder that find deleted", "mkdir d; cd d; find .. -name d -delete; git status"],
  ["a folder that was deleted and made again", 'mkdir d; cd d; rm -r ../d; mkdir "$PWD"; (cd /); git status'],
  [
    "a folder that a script deleted",
    "mkdir d; cd d; ../clean; git status",
    { clean: script('rmdir "$PWD"') },
    { routes: ["shell"] },
  ],
  ["a deleted temporary folder", 'd=$(mktemp -d); cd "$d"; rmdir "$d"; git status'],
  [
    "a removed worktree",
    "git init -q r; cd r; git commit -q --allow-empty -m a; git worktree add -q ../w; r=$PWD; cd ../w; git worktree remove .; git -C $r status",
  ],
];

describe.each(SHELLS)("%s behaves as without rtk", (shell) => {
  test.each(KINDS.map(([kind, line, files = {}, options = {}]) => [kind, line, files, options]))(
    "with %s",
    (_, line, files, { routes = ["rewrite", "shell"], ...options }) => {
      const resultOn = (route) => {
        const box = project(files);
        const result = runOnRoute(box, shell, route, line, options);
        return comparable({ ...result, output: result.output.replaceAll(box.root, "") });
      };
      const bare = resultOn("bare");
      expect(bare.output).not.toBe("");
      for (const route of routes) expect(resultOn(route), route).toEqual(bare);
    },
  );

  test.each(["rewrite", "shell"])("time gives its figures on the %s route", (route) => {
    expect(runOnRoute(project({}), shell, route, "time make").output).toMatch(/^made \n[\s\S]*(real|total)/);
  });

  test.each([
    [
      "a virtual environment",
      "source .venv/bin/activate && make",
      { ".venv/bin/activate": "command -v cygpath; hash -r" },
    ],
    ["a file of variables", "set -a; . ./settings.sh; set +a; make", { "settings.sh": "A=1\nexport B=$(date)" }],
    ["a fresh build folder", "rm -rf build; mkdir build; cd build; make"],
    ["a clean-up", "cd bin; rm -f ./*.o; find . -name '*.pyc' -delete; rm -rf ../out*; make", { "bin/a.o": "" }],
    ["a trap on exit", "trap 'rm -f x' EXIT; make"],
  ])("and still compacts after %s", (_, line, files = {}) => {
    const box = project(files);
    box.tool("make", NOISY);
    for (const route of ["rewrite", "shell"])
      expect(runOnRoute(box, shell, route, line).output).toContain("rtk recall");
  });
});

test("set -e is survived where a failing `command X` ends the shell, as in bash 3.2", () => {
  // A stand-in for that fault, which later releases do not have.
  const snapshot =
    'command() { builtin command "$@" || { status=$?; [[ $- != *e* ]] || exit $status; return $status; }; }';
  const line = "set -e; make; if make fail >/dev/null; then :; fi; make fail 2>log || echo on; make fail; echo no";
  const run = (text) => runOnRoute(project({}), SHELLS[0], "shell", text, { snapshot });
  expect(run("set -e; command make fail || echo on")).toEqual({ output: "", status: 3 });
  expect(run(line)).toEqual({ output: "made \non\n", status: 3 });
});

test.runIf(SHELLS.includes("zsh"))("zsh's autoloaded functions stay the user's", () => {
  const box = project({ "f/make": "echo my make", "f/rm": "echo my rm", x: "" });
  const snapshot = `fpath=(${box.path("f")}); autoload -Uz make rm`;
  expect(runOnRoute(box, "zsh", "shell", "make; rm x", { snapshot }).output).toBe("my make\nmy rm\n");
  box.write("~/.zshrc", snapshot);
  const env = { SHELL: "/bin/zsh" };
  expect(runOnRoute(box, "zsh", "rewrite", "make; rm x", { snapshot, env }).output).toBe("my make\nmy rm\n");
});
