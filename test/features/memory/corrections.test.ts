import { expect, test } from "vitest";
import { findCorrections } from "../../../src/features/memory/corrections.ts";
import { draftsIn, promptFor } from "../../../src/features/memory/drafts.ts";

const fails = (command, output, exit = 1, session = "a") => ({ command, output, exit, session });
const works = (command, session = "a") => ({ command, output: "", exit: 0, session });
const notes = async (...calls) => (await findCorrections(calls)).map(({ note }) => note);
const noPython = fails("python report.py", "bash: line 1: python: command not found", 127);
const noPytest = fails("pytest -q tests", "(eval):1: command not found: pytest", 127);

test.each([
  [noPython, "python3 report.py", "Use `python3`, not `python` (not installed)."],
  [fails("js -p 1", "bash: js: command not found", 127), "node -p 1", "Use `node`, not `js` (not installed)."],
  [fails("hub log", "bash: hub: command not found", 127), "git log", "Use `git`, not `hub` (not installed)."],
  [noPytest, "uv run pytest -q tests", "Use `uv run pytest`, not `pytest` (not installed)."],
  [
    fails("cd /a && python x.py", "sh: 1: python: not found", 127),
    "cd /a && python3 x.py",
    "Use `python3`, not `python` (not installed).",
  ],
  [
    fails("rtk npm run tests", 'npm error Missing script: "tests"'),
    "/opt/bin/rtk npm run test:unit",
    "Use `npm run test:unit`, not `npm run tests` (unknown command).",
  ],
  [
    fails("git log --onelin -5", "fatal: unrecognized argument: --onelin", 128),
    "git log --oneline -5",
    "Use `git log --oneline`, not `git log --onelin` (unknown option).",
  ],
  [
    fails("pytest --cov tests", "pytest: error: unrecognized arguments: --cov", 4),
    "pytest tests",
    "Use `pytest`, not `pytest --cov` (unknown option).",
  ],
  [
    fails("python -m pytest t.py", "/usr/bin/python: No module named pytest"),
    "python t.py",
    "Use `python t.py`, not `python -m pytest t.py` (not installed).",
  ],
  [
    fails("npm test", "npm error enoent Could not read package.json: Error: ENOENT", 254),
    "cd web && npm test",
    "Use `cd web && npm test`, not `npm test` (wrong path or folder).",
  ],
  [
    fails("./ci.sh fast", "bash: ./ci.sh: Permission denied", 126),
    "bash ./ci.sh fast",
    "Use `bash ./ci.sh`, not `./ci.sh` (not executable).",
  ],
])("$command is corrected", async (failure, fix, note) => {
  expect(await notes(failure, works("ls"), works(fix))).toEqual([note]);
});

test.each([
  ["a test that failed on its merits", [fails("pytest a.py", "1 failed"), works("pytest b.py")]],
  ["a search for a file", [fails("cat a.txt", "cat: a.txt: No such file or directory"), works("cat b.txt")]],
  ["a look at the script", [noPython, works("cat report.py")]],
  ["an install", [noPytest, works("pip install pytest -q tests")]],
  ["a look at the help", [fails("tsc --bad", "Unknown option '--bad'"), works("tsc --help")]],
  ["the same words working later", [noPython, works("python3 report.py"), works("python report.py")]],
  ["another session", [noPython, works("python3 report.py", "b")]],
  ["a much later command", [noPython, ...Array(4).fill(works("ls")), works("python3 report.py")]],
  [
    "an error of the code that ran",
    [fails("python a.py", "Traceback:\nNo such file or directory"), works("python b.py")],
  ],
])("%s is no correction", async (_, calls) => {
  expect(await notes(...calls)).toEqual([]);
});

test("one mistake with other arguments is one note, and the commonest comes first", async () => {
  const calls = [noPytest, works("uv run pytest -q tests"), noPython, works("python3 report.py")];
  const found = await findCorrections([...calls, { ...noPython, command: "python b.py" }, works("python3 b.py")]);
  expect(found.map(({ right, count }) => `${right} ${count}`)).toEqual(["python3 2", "uv run pytest 1"]);
});

test("a prompt has a line of JSON for each case, with no file mention, and is no draft itself", () => {
  const correction = { id: "a1", failed: 'x @/etc/hosts\n"y"', error: "@a", worked: "z" };
  const prompt = promptFor([correction]);
  expect(prompt).not.toContain("@");
  expect(JSON.parse(prompt.split("\n").at(-1))).toEqual(correction);
  expect(draftsIn(prompt, ["a1"]).size).toBe(0);
});

test("drafts are found in prose, and only short ones for known ids count", () => {
  const drafts = [
    { id: "a1", note: "Use {a,b}\nhere.\x1b" },
    { id: "b2", note: "long ".repeat(50) },
    { id: "c3", note: 7 },
    { id: "other", note: "Not asked for." },
  ];
  const reply = `Sure:\n\`\`\`json\n${JSON.stringify(drafts, null, 2)}\n\`\`\``;
  expect([...draftsIn(reply, ["a1", "b2", "c3"])]).toEqual([["a1", "Use {a,b} here.?"]]);
});
