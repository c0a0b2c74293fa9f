import { describe, expect, test } from "vitest";
import { MAX_COMMAND_LENGTH, readLine } from "../../src/command/read.ts";
import { MAX_NESTING } from "../../src/command/trace/tracer.ts";
import { DEFAULT_CONFIG } from "../../src/config/config.ts";
import { decisionFor, rewritten } from "../support/policy.ts";

const rule = (effect, prefix) => ({ effect, text: prefix, mayMatch: (command) => command.startsWith(prefix) });

// A ^ marks each place where `rtk ` must go.
test.each([
  "^git status",
  "cd api && ^git status || ^git log -3; ^ls -l",
  "export A=1\n^git status\n# git log\n^pytest -q",
  "for d in a b; do (cd $d && ^git status); done",
  "if ^git diff; then ^make; else ^make test; fi",
  "case $1 in a) ^make ;; esac",
  "{ ^git status; } 2>&1",
  "! ^git diff",
  "time ^pytest",
  "CI=1 NAME='a b' ^npm test",
  "env -u PAGER A=1 ^git log",
  "^env -i git log",
  "timeout -k 2 5 ^pytest",
  "^timeout -s KILL 5 pytest",
  "^git -C sub -c core.quotepath=off diff -- trunk",
  "pytest 2>&1 | ^tail -50",
  "pytest | tee log | ^tail -n 5",
  "yes | ^npm test",
  "^pytest 2>/dev/null < input",
  "cat > steps.sh <<'END'\ngit status\nEND\n^git status",
  "echo 'é𝄞 git status'; ^git status",
  "source .venv/bin/activate && ^pytest",
  "^.venv/bin/python3.12 -m pytest",
  "^uv run --with x pytest",
  "^./run_tests.sh",
])("wraps %j", async (marked) => {
  expect(await rewritten(marked.replaceAll("^", ""))).toBe(marked.replaceAll("^", "rtk "));
});

test.each([
  ["git diff > wip.patch", "a file"],
  ["git diff &> log", "a file"],
  ["git push 2> err.log", "a file"],
  ["git diff >&2", "another stream"],
  ["git log | wc -l", "a pipe"],
  ["pytest -v | grep PASSED", "lines the model chose"],
  ["cat notes.txt | tail -5", "a file read"],
  ["git diff | tail -50", "a diff without its header"],
  ["pytest | tail -5 other.log", "a file read"],
  ["pytest | sed s/a/b/ | tail", "changed lines"],
  ['echo "$(git status)" `ls -l` <(git log)', "substitutions"],
  ["for f in a b; do git log $f; done > all.txt", "a redirected loop"],
  ["{ git status; git log; } | less", "a piped group"],
  ["(git status) 2> err", "a redirected subshell"],
  ["exec > log; git status", "a redirected shell"],
  ["sudo -u svc git status", "sudo"],
  ["command git status", "command"],
  ["ls() { echo mine; }; ls -l", "an own function"],
  ["show() { git status; }; show > file", "a function's body"],
  [". ./helpers.sh; git status", "functions rtk cannot see"],
  ["npm test &", "a background job"],
  ["(sleep 1; npm test) &", "a background job"],
  ["MSG='first; git status later'", "quoted text"],
  ["RTK_DISABLED=1 git status", "the switch"],
  ["env RTK_DISABLED=1 git status", "the switch"],
  ["HOME=/tmp/h npm test", "a store that recall would not find"],
  ["git status --porcelain", "output for programs"],
  ["python -c 'print(open(\"f\").read())'", "a file read"],
  ["Get-ChildItem -Recurse src | Select-Object Name; git status", "PowerShell"],
  ["$env:CI=1; npm test", "PowerShell"],
  ["git status; if then", "a syntax error"],
  ["git status; echo $(if then)", "a syntax error in a substitution"],
  ["git status 'open", "an open quote"],
])("leaves %j alone: %s", async (command) => {
  expect(await rewritten(command)).toBe(command);
});

test("input past a limit is passed", async () => {
  const deep = `${"( ".repeat(MAX_NESTING + 1)}git status${" )".repeat(MAX_NESTING + 1)}`;
  const long = `git status ${"a".repeat(MAX_COMMAND_LENGTH)}`;
  for (const command of [deep, long]) expect((await decisionFor(command)).action).toBe("pass");
});

test("open substitutions are refused unparsed, and any number of closed ones is not", () => {
  expect(readLine(`echo ${"$(".repeat(90_000)}`).problem).toBe("too-deep");
  expect(readLine(`echo ${"$(date) ".repeat(2000)}`).commands).toHaveLength(2001);
});

test("a program that is named like a subcommand of rtk's still runs", async () => {
  const config = { ...DEFAULT_CONFIG, filters: { mine: { match_command: /^log show/ } } };
  expect(await rewritten("log show", { config })).toBe("rtk run -- log show");
});

test.each(["rm -r notes", "ls | xargs rm", "git reset --hard", "rm $(cat list)"])(
  "no word of rtk's is added to %s, so approving it approves nothing else",
  async (command) => {
    expect(await rewritten(command)).toBe(command);
  },
);

test("rtk is named by its path where the line changes PATH", async () => {
  expect(await rewritten("PATH=/x make")).toBe("PATH=/x /opt/rtk make");
  expect(await rewritten("export PATH=/x; make")).toBe("export PATH=/x; /opt/rtk make");
});

test("a function or alias in the agent's shell keeps its name", async () => {
  expect(await rewritten("git status; make", { settings: { functions: ["git"] } })).toBe("git status; rtk make");
});

describe("permission rules", () => {
  test.each(["allow", "ask", "deny"])("a line that a %s rule may match stays whole", async (effect) => {
    const settings = { rules: [rule(effect, "git push")] };
    for (const line of ["git status && git push", "A=1 timeout 5 /usr/bin/git 'push'", "make; echo $(git push)"]) {
      expect(await rewritten(line, { settings })).toBe(line);
    }
    expect(await rewritten("git status", { settings })).toBe("rtk git status");
  });

  test("an allow rule for rtk itself approves nothing new", async () => {
    expect(await rewritten("git push", { settings: { rules: [rule("allow", "rtk")] } })).toBe("git push");
  });
});

describe("an rtk that the model typed", () => {
  const settings = { rules: [rule("deny", "git push")] };

  test.each(["rtk git push", "rtk run -- git push", "rtk proxy git push", "/opt/rtk rtk git push"])(
    "comes off %j",
    async (line) => {
      expect(await rewritten(line, { settings })).toBe("git push");
    },
  );

  test("comes off before a pipe or a file", async () => {
    expect(await rewritten("rtk git diff > wip.patch")).toBe("git diff > wip.patch");
    expect(await rewritten("rtk pytest | tail")).toBe("pytest | rtk tail");
  });

  test("stays otherwise", async () => {
    for (const line of ["rtk git status", "rtk recall abc123 | head", "rtk proxy git log > log.txt"]) {
      expect(await rewritten(line, { settings })).toBe(line);
    }
  });

  test("on a better route, comes off and keeps a proxy's output raw", async () => {
    expect(await rewritten("rtk git status", { route: "shell" })).toBe("git status");
    expect(await rewritten("rtk proxy git push", { route: "shell", settings })).toBe("RTK_DISABLED=1; git push");
  });
});
