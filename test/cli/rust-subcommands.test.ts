import { expect, test } from "vitest";
import { NOISY, NOISY_OUTPUT } from "../support/hooks.ts";
import { rewritten } from "../support/policy.ts";
import { sandbox } from "../support/sandbox.ts";

test.each([
  [["read", "a b.ts", "-l", "aggressive"], "// why\none\ntwo\n"],
  [["read", "--max-lines=2", "a b.ts"], "// why\none\n"],
  [["read", "a b.ts", "--tail-lines", "1"], "two\n"],
  [["-v", "read", "-n", "-m", "1", "a b.ts"], "1:// why\n"],
  [["json", "n.json", "--depth", "1"], '{"id":90071992547409931}\n'],
])("rtk %j prints the file's own text", (args, expected) => {
  const box = sandbox();
  box.write("a b.ts", "// why\none\ntwo\n");
  box.write("n.json", '{"id":90071992547409931}\n');
  expect(box.rtk(args)).toMatchObject({ status: 0, stdout: expected });
});

test.each([[["err", "check"]], [["test", "--", "check"]], [["summary", "true && check"]], [["-u", "-vv", "check"]]])(
  "rtk %j runs the command, compacts it and keeps its status",
  (args) => {
    const box = sandbox();
    box.tool("check", `${NOISY}; exit 3`);
    const { stdout, status } = box.rtk(args);
    expect(status).toBe(3);
    expect(box.rtk(["recall", /rtk recall (\w+)/.exec(stdout)[1]]).stdout).toBe(NOISY_OUTPUT);
  },
);

test("rtk log and rtk json fold a file under any name, and keep its odd entry", () => {
  const box = sandbox();
  const numbers = Array.from({ length: 3000 }, (_, index) => index);
  box.write(
    "out.txt",
    numbers.map((n) => `2024-03-01T08:00:00Z ${n === 77 ? "ERROR deadlock" : `INFO request ${n}`}\n`).join(""),
  );
  box.write("reply", JSON.stringify(numbers.map((id) => ({ id, state: id === 77 ? "deadlock" : "fine" }))));
  for (const line of ["rtk log out.txt", "rtk log < out.txt", "rtk json reply"]) {
    const { stdout } = box.bash(line);
    expect(stdout).toMatch(/deadlock[\s\S]*rtk recall/);
    expect(stdout.length).toBeLessThan(2000);
  }
});

test("rtk lint runs ESLint from the PATH or the project, or the linter named", () => {
  const box = sandbox();
  box.write("package.json", "{}");
  box.write("node_modules/.bin/eslint", '#!/bin/sh\necho local "$@"; exit 1', 0o755);
  box.tool("ruff", 'echo ruff "$@"');
  expect(box.rtk(["lint"])).toMatchObject({ stdout: "local .\n", status: 1 });
  expect(box.rtk(["lint", "ruff", "check"]).stdout).toBe("ruff check\n");
  box.tool("eslint", 'echo global "$@"');
  expect(box.rtk(["lint", "src", "--fix"]).stdout).toBe("global src --fix\n");
});

test("rtk rewrite answers by its status", () => {
  const box = sandbox();
  expect(box.rtk(["rewrite", "git status && make"])).toMatchObject({
    status: 0,
    stdout: "rtk git status && rtk make\n",
  });
  expect(box.rtk(["rewrite", "ls", "-la"]).stdout).toBe("rtk ls -la\n");
  expect(box.rtk(["rewrite", "echo hi"])).toMatchObject({ status: 1, stdout: "" });
});

test.each([
  ["rtk -u err git push", "git push"],
  ["rtk test 'git push origin'", "sh -c 'git push origin'"],
  ["rtk read .env -l minimal -n", "cat -n .env "],
])("%j does not hide its program from a rule", async (typed, real) => {
  const rules = [{ effect: "deny", text: "", mayMatch: (command) => /^(git push|cat)/.test(command) }];
  expect(await rewritten(typed, { settings: { rules } })).toBe(real);
});

test("a mistyped subcommand gets a suggestion", () => {
  expect(sandbox().rtk(["gian"])).toMatchObject({ status: 127, stderr: expect.stringContaining("Did you mean gain?") });
});

test("every subcommand's help has an example", () => {
  const box = sandbox();
  const names = [...box.rtk(["--help"]).stdout.matchAll(/^ {2}(?!help|rtk)([a-z]+) /gm)].map(([, name]) => name);
  expect(names).toContain("init");
  for (const name of names)
    expect(box.rtk([name, "--help"]).stdout, name).toMatch(new RegExp(`Examples?:[\\s\\S]*rtk ${name}`));
});
