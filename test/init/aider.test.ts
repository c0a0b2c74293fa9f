import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { aider } from "../../init/aider.ts";
import { FAILURE, failingProject } from "../agents/support/project.ts";
import { has, RTK } from "../support/sandbox.ts";

const settingsFor = (rtk) => aider.files({ rtk, project: "/my project", env: {}, hookOnly: false })[0];
const NOTES = ".aider.rtk.md";

test.each(["sh", "zsh", "fish"].filter(has))(
  "in %s the test command is compacted, and runs without rtk too",
  (shell) => {
    const box = failingProject();
    box.bash(`ln -s ${RTK} "${box.bin}/my rtk"`);
    const command = parse(settingsFor(`${box.bin}/my rtk`).install("test-cmd: cd . && npm test"))["test-cmd"];
    const compacted = box.run(shell, ["-c", command]);
    box.bash(`rm "${box.bin}/my rtk"`);
    const raw = box.run(shell, ["-c", command]);
    expect([compacted.status, raw.status]).toEqual([1, 1]);
    expect(compacted.stdout.length).toBeLessThan(raw.stdout.length / 2);
    for (const fact of FAILURE) expect(compacted.stdout).toContain(fact);
  },
);

test("a lint command keeps its language, and a command that no filter covers stays as it is", () => {
  const settings = parse(settingsFor("/bin/rtk").install('lint-cmd:\n- "python: ruff check"\n- "lua: ./mine"\n'));
  expect(settings["lint-cmd"]).toEqual([expect.stringMatching(/^python: sh .* \/bin\/rtk ruff check$/), "lua: ./mine"]);
});

test("after rtk has moved, an install replaces the old path", () => {
  const old = settingsFor("/old place/rtk").install("test-cmd: pytest\n");
  expect(settingsFor("/bin/rtk").install(old)).toBe(settingsFor("/bin/rtk").install("test-cmd: pytest\n"));
});

test("for any spelling of the settings, the rest keeps its meaning, and removal gives the bytes back", () => {
  const file = settingsFor("/bin/rtk");
  const tests = ["", "test-cmd: pytest -k 'a b'  # c\n", "test-cmd: |\n  pytest\n\n", "test-cmd: >-\n  pytest\n  -q\n"];
  const lints = ["", "lint-cmd: ruff check\n", "lint-cmd: ['python: mypy', x]\n", "lint-cmd:\n  - mypy # c\n  - x\n"];
  const reads = ["", "read:\n", "read: # c\n", "read: a, b.md # c\n", "read: []\n", "read: [ a.md,b.md ]\n"];
  reads.push("read:\n- a.md\n", "read:\n    # c\n    - a.md # d\n    - b.md\n");
  const parts = fc.tuple(...[tests, lints, reads, ["", "model:   x\n"]].map((options) => fc.constantFrom(...options)));
  const settings = fc.tuple(
    fc.constantFrom("", "\uFEFF", "# top\n", "---\n"),
    parts.chain((chosen) => fc.shuffledSubarray(chosen, { minLength: 4 })),
    fc.constantFrom("\n", "\r\n"),
  );
  const roundTrip = fc.property(settings, ([start, chosen, newline]) => {
    const original = (start + chosen.join("")).replaceAll("\n", newline);
    const text = file.install(original);
    const [before, after] = [parse(original) ?? {}, parse(text)];
    expect(after.read).toEqual([NOTES, ...[before.read ?? []].flat()]);
    expect([after.model, after["test-cmd"]?.replace(/^.*\/bin\/rtk /, "")]).toEqual([before.model, before["test-cmd"]]);
    expect(file.install(text)).toBe(text);
    expect(file.remove(text, original)).toBe(original);
  });
  fc.assert(roundTrip, { seed: 5, numRuns: 200 });
});
