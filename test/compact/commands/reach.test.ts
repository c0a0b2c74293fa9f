import { describe, expect, test } from "vitest";
import { compact } from "../../support/compact.ts";
import { rewritten } from "../../support/policy.ts";
import { runOnRoute, SHELLS } from "../../support/routes.ts";
import { SAMPLES } from "../../support/samples.ts";
import { sandbox } from "../../support/sandbox.ts";

const { raw } = SAMPLES.find(({ id }) => id === "pytest/default");

test.each([
  "docker exec -w /app api pytest",
  "docker compose -f dev.yml run --rm api python -m pytest",
  "kubectl -n shop exec api -- pytest",
  "ssh -p 2222 ci 'cd app && pytest'",
  "ssh ci docker exec api pytest",
  "bash -lc 'source .venv/bin/activate; pytest 2>&1 | tail -500'",
  "docker exec api sh -c 'cd /app && pytest'",
  "just test",
  "mise run test",
])("%s is compacted like a direct run", async (line) => {
  expect(await compact(line, raw, 1)).toBe(await compact("pytest", raw, 1));
  expect(await rewritten(line)).toBe(`rtk ${line}`);
});

test.each([
  "docker exec api cat notes.txt",
  "kubectl exec api -- sh -c 'pytest; cat notes.txt'",
  "ssh ci",
  "ssh ci cat notes.txt",
  "bash -c 'pytest; cat notes.txt >&2'",
  "bash -c 'pytest; cat notes.txt 2>errors'",
  "bash -c 'pytest; RTK_DISABLED=1 make'",
  "pytest | sort",
  "pytest | grep PASSED",
  "cat notes.txt | grep -v DEBUG",
  "git diff | grep -v index",
  "gh api repos/a/b --jq .url",
  "kubectl get pods -o yaml",
  "pytest | grep Error | head -500",
  "pytest > a.txt; tail b.txt",
  "pytest > a.txt; cd sub; tail a.txt",
  "tail a.txt; pytest > a.txt",
  "npm run export > rows.csv; tail rows.csv",
  "pytest > a.txt; cat a.txt",
  "pytest > a.txt; cat notes.txt >> a.txt; tail a.txt",
])("%s stays exact", async (line) => {
  expect(await compact(line, raw, 1)).toBe(raw);
  expect(await rewritten(line)).toBe(line);
});

test("rtk does not hide the code given to a shell from a permission rule", async () => {
  const rules = [{ effect: "deny", text: "", mayMatch: (command) => command.startsWith("git push") }];
  const line = "bash -c 'make && git push'";
  expect(await rewritten(line)).toBe(`rtk ${line}`);
  expect(await rewritten(line, { settings: { rules } })).toBe(line);
});

test.each(["just --show test", "just -l", "mise run", "mise env"])("%s is left alone", async (line) =>
  expect(await rewritten(line)).toBe(line),
);

describe.each(SHELLS.flatMap((shell) => ["rewrite", "shell"].map((route) => [shell, route])))(
  "%s, %s",
  (shell, route) => {
    const run = (line) => {
      const box = sandbox();
      box.write("report.txt", raw);
      box.tool("pytest", "cat report.txt; exit 1");
      return { box, ...runOnRoute(box, shell, route, line) };
    };

    test("a log that the line has just written is compacted, and the file is whole", () => {
      const { box, output } = run("pytest > run.log 2>&1; tail -n 500 run.log");
      expect(output).toMatch(/rtk recall \w+\n$/);
      expect(box.read("run.log")).toBe(raw);
    });

    test("another file that the same program shows stays exact", () => {
      expect(run("pytest > run.log; tail run.log; tail -n 500 report.txt").output.endsWith(raw)).toBe(true);
    });

    test("code given to a shell is compacted, and keeps its status", () => {
      expect(run("sh -c 'cd . && pytest'")).toMatchObject({ status: 1, output: expect.stringContaining("rtk recall") });
    });

    test.each(["find reports -type f | grep txt | sort", "ls reports/* | grep txt"])("%s is grouped", (line) => {
      const { output } = run(`mkdir reports; touch reports/{10..39}.txt; ${line}`);
      expect(output).toContain("reports/{10.txt,11.txt,");
    });
  },
);

test("in a line of very many commands, no tail is traced back to its log", async () => {
  const line = (count) => "pytest > run.log; tail -n 500 run.log; ".repeat(count);
  expect((await compact(line(3), raw, 1)).length).toBeLessThan(raw.length);
  expect(await compact(line(300), raw, 1)).toBe(raw);
});
