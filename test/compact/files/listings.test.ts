import { describe, expect, test } from "vitest";
import { compact } from "../../support/compact.ts";
import { sandbox } from "../../support/sandbox.ts";

const NAMES = Array.from({ length: 24 }, (_, index) => `chapter-${index + 10}.txt`);

function folder(names = NAMES) {
  const box = sandbox();
  for (const name of names) box.write(`book/${name}`, "text\n");
  return box;
}

describe("ls -l", () => {
  const row = (mode, owner, name, date = "Oct 24  2024") => `${mode} 1 ${owner} staff 120 ${date} ${name}\n`;
  const rows = NAMES.map((name) => row("-rw-r--r--", "user", name)).join("");

  test("odd names, modes and owners stay", async () => {
    const odd = row("-rwsr-xr-x", "root", " 12 Oct 24  2024 x") + row("drwxr-xr-x", "www", "7 days");
    const device = "crw-rw-rw- 1 root root 1, 3 Oct 24  2024 null\n";
    expect(await compact("ls -l", `total 8\n${rows}${odd}${device}`)).toContain(
      `120 chapter-33.txt\n-rwsr-xr-x owner=root:staff 120  12 Oct 24  2024 x\nowner=www:staff 7 days/\n${device}`,
    );
  });

  test.each(["Mar  4  2019", "Oct 24 10:31", " 4 Mar 17:35"])("the date %j stays among others", async (date) => {
    const shown = await compact("ls -la", `total 8\n${rows}${row("-rw-r--r--", "user", "stale", date)}`);
    expect(shown).toMatch(/^\[.*unless shown: .* Oct 24 2024\]\n120 chapter-10.txt\n/);
    expect(shown).toContain(`\n120 ${date.trim().replaceAll("  ", " ")} stale\n`);
  });

  test("a real listing is compacted behind head", () => {
    expect(folder().bash("ls -l book | rtk head -20").stdout).toMatch(/^\[size, name; .* \w{3} \d+ [\d:]+\]\n/);
  });

  test("an unknown date or a further column leaves the listing as it is", async () => {
    for (const raw of [rows.replaceAll("Oct 24  2024", "24. Okt 13.05"), rows.replace(/^-/gm, "4711 -")]) {
      expect(await compact("ls -l", `total 8\n${raw}`)).toBe(`total 8\n${raw}`);
    }
  });

  test("a listing in a script's output stays", async () => {
    expect(await compact("./check.sh", `total 8\n${rows}`)).toBe(`total 8\n${rows}`);
  });
});

describe("ls", () => {
  test("names go side by side, in their order", () => {
    const shown = folder().bash("rtk ls book").stdout;
    expect(shown.trim().split(/\s/)).toEqual(NAMES);
    expect(shown.trim().split("\n")).toHaveLength(2);
  });

  test("one name with a space keeps all on their own lines", () => {
    const box = folder([...NAMES, "two words"]);
    expect(box.bash("rtk ls book").stdout).toBe(box.bash("ls book").stdout);
  });

  test("another command's lines are not taken for names", async () => {
    const raw = `${NAMES.join("\n")}\ndone\n`;
    expect(await compact("ls && echo done", raw)).toBe(raw);
  });
});

describe("find", () => {
  test.each(["rtk find book", "find book | rtk head -99"])("the shell gets every path back from %s", (line) => {
    const box = folder([...NAMES, "-n", "deep/er/x"]);
    const shown = box.bash(line).stdout;
    expect(shown).toContain("book/{");
    expect(box.bash(`printf '%s\\n' ${shown.replaceAll("\n", " ")}`).stdout).toBe(box.bash("find book").stdout);
  });

  test("names that braces would blur stay on their own lines", () => {
    const odd = ["a,b", "{c}", "two words"];
    const lines = folder([...NAMES, ...odd])
      .bash("rtk find book")
      .stdout.split("\n");
    for (const name of odd) expect(lines).toContain(`book/${name}`);
  });

  test("what -exec prints stays", async () => {
    const raw = NAMES.map((name) => `book/${name}\n`).join("") + "same\n".repeat(60);
    expect(await compact("find . -exec cat {} +", raw)).toBe(raw);
  });
});
