import { describe, expect, test } from "vitest";
import { compact, RECALL_LINE } from "../../support/compact.ts";
import { SAMPLES } from "../../support/samples.ts";

const sample = (id) => SAMPLES.find((entry) => entry.id === id);
const raw = (id) => sample(id).raw;
const linesOf = (id, from, to) => `${raw(id).split("\n").slice(from, to).join("\n")}\n`;

describe("pytest", () => {
  test("captured output stays, even where it looks like pytest's own", async () => {
    const printed =
      "plugins: audit\ntests/test_x.py::test_y PASSED\n\n====================== report of the day ======================";
    const shown = await compact("pytest", raw("pytest/default").replace("printing receipt 17\n", `${printed}\n`), 1);
    expect(shown).toContain(printed);
    expect(shown).toContain("__ test_load\nshop/cart.py:35:");
  });

  test("a run inside a test's captured output is that test's evidence", async () => {
    const output = raw("pytest/default").replace("printing receipt 17\n", raw("pytest/passing"));
    const shown = await compact("pytest", output, 1);
    expect(shown).toContain("test_vat[1200] PASSED");
    expect(shown).toContain("__ test_load\nshop/cart.py:35:");
  });

  test("without totals, it says what the hidden progress showed", async () => {
    const shown = await compact("pytest -v | head -50", "test_a.py::test_vat PASSED [ 10%]\n".repeat(50));
    expect(shown).toMatch(/^\[\d+ lines of passed, skipped or xfailed tests\]$/m);
    expect(await compact("pytest -v", raw("pytest/passing"))).not.toContain("xfailed tests");
  });

  test("the test that was running at a crash stays", async () => {
    const crash = "tests/test_cart.py::test_native Fatal Python error: Segmentation fault\n";
    expect(await compact("pytest -v", linesOf("pytest/passing", 0, 14) + crash, 139)).toContain(crash);
  });

  test("the summary keeps the message of a failure that was cut off", async () => {
    expect(await compact("pytest | tail -90", raw("pytest/tail"), 1)).toContain("test_checkout_in_portugal - KeyError");
  });

  test("a later command's output is not taken for the header", async () => {
    const shown = await compact("pytest; python show.py", `${raw("pytest/passing")}plugins: audit\n`);
    expect(shown).toContain("plugins: audit");
  });
});

describe("a compound line", () => {
  test.each([
    "git stash && pytest; git stash pop",
    "cat > test_x.py <<'EOF'\nprint(1)\nEOF\npython -m pytest test_x.py",
    "cd app && sed -i s/a/b/ x.py && uv run pytest 2>&1 | tail -80",
    "./run_tests.sh",
  ])("is compacted: %s", async (line) => {
    expect(await compact(line, raw("pytest/default"), 1)).toMatch(RECALL_LINE);
  });

  test.each([
    "pytest; cat report.txt",
    "pytest -q > log; tail -99 notes",
    "git show HEAD:report.txt; pytest",
    "grep -h . report.txt && pytest",
    "python -c 'print(open(\"report.txt\").read())'",
  ])("stays exact where it may print a file: %s", async (line) => {
    expect(await compact(line, raw("pytest/default"), 1)).toBe(raw("pytest/default"));
  });
});

test.each(["pytest/default", "pytest/xdist", "unittest/verbose", "python/chained", "django/verbose", "ruff/full"])(
  "in %s, an unknown line at the margin stays wherever it falls",
  async (id) => {
    const lines = raw(id).split("\n");
    for (const index of lines.keys()) {
      const output = lines.toSpliced(index, 0, "FATAL quokka overheated").join("\n");
      expect(await compact(sample(id).command, output, 1), `line ${index}`).toContain("FATAL quokka overheated");
    }
  },
);

test("a repeated warning keeps each of the project's places", async () => {
  expect(await compact("python report.py", raw("python/warnings"), 1)).toContain("[also at line 4, line 5, line 6]");
});

test("a program's own rulers and dots stay", async () => {
  const table = `${"=".repeat(70)}\nTotals\n${"-".repeat(70)}\n............\nloading ... ok\n`;
  expect(await compact("python -m unittest", raw("unittest/old") + table, 1)).toContain(table);
});

test("dropped rulers do not pay for a recall line", async () => {
  const output = `${"a word ".repeat(40)}\nFound 1 test(s).\n${".".repeat(60)}\n${"-".repeat(70)}\nRan 60 tests in 0.005s\n\nOK\n`;
  expect(await compact("python manage.py test", output)).not.toMatch(RECALL_LINE);
});

test("pip names the package that it was working on when it failed", async () => {
  const output = `${linesOf("pip/reinstall", 0, 8)}  error: subprocess-exited-with-error\n`;
  const shown = await compact("pip install tinyshop", output, 1);
  expect(shown).toContain("Collecting tinytax");
  expect(shown).not.toContain("Collecting tinycart");
});
