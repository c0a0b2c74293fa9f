import { describe, expect, test } from "vitest";
import { agentWrites, stepIds } from "../support/backups.ts";
import { call, ends, everything, project, prompt, script, userRuns } from "../support/losses.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;

/** Two prompts. The user edits the file between the second one's calls, the first of which renames it. */
function session() {
  const box = project("repository .; git branch topic");
  call(box, "sed -i 's/^5$/retry()/' app.js", prompt(box, `add retries with ${TOKEN} please`));
  const turn = prompt(box, "tidy the layout");
  call(box, "mv app.js main.js; git branch -qD topic", turn);
  userRuns(box, "sed -i 's/^20$/by hand/' main.js");
  call(box, "sed -i 's/^35$/tidied/' main.js", turn);
  const [tidy, rename, retry] = stepIds(box);
  return { box, tidy, rename, retry };
}
const idsIn = (text) => text.match(/^[\da-f]{6}(?= )/gm);

describe("rtk undo --list", () => {
  test("groups by prompt, and says what went and what was undone", () => {
    const { box, tidy, rename, retry } = session();
    ends(0, box, "undo", tidy);
    const list = ends(0, box, "undo", "--list");
    expect(list).toMatch(
      new RegExp(`tidy the layout[^]*\n${rename} .*deleted branch topic[^]*add retries[^]*\n${retry} `),
    );
    expect(list).toMatch(new RegExp(`^${tidy} .*undone`, "m"));
    expect(list).not.toContain(TOKEN);
  });

  test("fits a screen, while the JSON stays complete", () => {
    const box = project("mkdir notes");
    for (let n = 0; n < 30; n++) agentWrites(box, `notes/${n}`, "text", { prompt_id: `p${n}` });
    expect(ends(0, box, "undo", "--list")).toMatch(/^(.*\n){1,40}$/);
    expect(idsIn(ends(0, box, "undo", "--list", "--limit", "99"))).toEqual(stepIds(box));
    expect(stepIds(box)).toHaveLength(30);
  });

  test("--file follows a rename and shows the user's edit, and --grep finds a text's steps", () => {
    const { box, tidy, rename, retry } = session();
    const history = idsIn(ends(0, box, "undo", "--list", "--file", "main.js"));
    expect(history).toEqual([tidy, expect.any(String), rename, retry]);
    expect(idsIn(ends(0, box, "undo", "--list", "--grep", "retry()"))).toEqual([retry]);
    ends(0, box, "undo", history[1]);
    expect(box.read("main.js")).toMatch(/retry.*\n20\n.*tidied/s);
  });
});

describe("rtk changes", () => {
  test("is the last prompt's diff without the user's edit, or that of a range", () => {
    const { box, tidy, rename, retry } = session();
    const added = (...args) => ends(0, box, "changes", ...args).match(/^\+(retry\(\)|by hand|tidied)$/gm);
    expect(added()).toEqual(["+tidied"]);
    expect(added(retry)).toEqual(["+retry()"]);
    expect(added(`${rename}..${tidy}`)).toContain("+tidied");
    expect(added("--session")).toEqual(["+retry()", "+tidied"]);
  });

  test("is a patch that git apply takes", () => {
    const box = project("repository .; echo a > gone; printf 'a\\r\\nb' > 'no end'; printf '\\xe4\\n' > größe; commit");
    const before = everything(box);
    script(box, "rm gone; chmod +x app.js; printf c >> 'no end'; echo b >> größe; touch empty; ln -s app.js link");
    userRuns(box, "rtk changes > ~/patch; git apply -R ~/patch");
    expect(everything(box)).toEqual(before);
  });
});

test("rtk show prints a file as a step left and found it, and rtk blame names each line's step", () => {
  const { box, tidy, retry } = session();
  expect(ends(0, box, "show", retry, "app.js")).toBe(userRuns(box, "seq 40 | sed 's/^5$/retry()/'"));
  expect(ends(0, box, "show", "--before", retry, "app.js")).toBe(userRuns(box, "seq 40"));
  const blamed = ends(0, box, "blame", "main.js").split("\n");
  expect(blamed.filter((line) => line.includes(retry))).toEqual([expect.stringMatching(/add retries.*retry\(\)/)]);
  expect(blamed.filter((line) => line.includes(tidy))).toEqual([expect.stringContaining("tidied")]);
});

test("no view prints an ignored file or a key, unless the user names it", () => {
  const box = project("repository .; ignore .env dist/; mkdir dist; echo hunter1 | tee .env id_rsa dist/app.js");
  script(box, "echo hunter2 | tee .env id_rsa dist/app.js; echo visible > app.js");
  for (const args of [["changes"], ["undo", "--dry-run"]]) {
    const said = ends(0, box, ...args);
    expect([said.includes("visible"), said.includes("hunter")], said).toEqual([true, false]);
  }
  expect(idsIn(box.rtk(["undo", "--list", "--grep", "hunter2"]).stdout)).toBeNull();
  expect(ends(0, box, "changes", "--", ".env")).toContain("+hunter2");
});
