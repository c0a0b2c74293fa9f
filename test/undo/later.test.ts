import { describe, expect, test } from "vitest";
import { agentWrites, begin, stepIds } from "../support/backups.ts";
import { call, ends, everything, newestId, project, prompt, script, seenFrom, userRuns } from "../support/losses.ts";

describe("an early step goes and later edits stay", () => {
  test.each([
    ["by the agent", "", (box) => call(box, "sed -i 's/^35/later/' app.js")],
    ["by the user, committed", "", (box) => userRuns(box, "sed -i 's/^35/later/' app.js; commit")],
    ["in a file with CRLF", "sed -i 's/$/\\r/' app.js", (box) => call(box, "sed -i 's/^35/later/' app.js")],
    ["in Latin-1", "sed -i 's/^20/\\xe4/' app.js", (box) => call(box, "sed -i 's/^35/later/' app.js")],
    ["outside git", "rm -rf .git", (box) => call(box, "sed -i 's/^35/later/' app.js")],
  ])("%s", (_, setup, edit) => {
    const box = project(`repository .; ${setup}\nsed 's/^35/later/' app.js > ~/expected`);
    call(box, "sed -i 3,6d app.js");
    const id = newestId(box);
    edit(box);
    const edited = everything(box);
    ends(0, box, "undo", id);
    expect(box.bash("diff app.js ~/expected").stdout).toBe("");
    ends(0, box, "redo");
    expect(everything(box)).toEqual(edited);
  });

  test("in a file that was renamed and made executable since", () => {
    const box = project("repository .; sed 's/^35/later/' app.js > ~/expected");
    call(box, "sed -i 3,6d app.js");
    const id = newestId(box);
    call(box, "mkdir src; mv app.js src/main.js; chmod +x src/main.js; sed -i 's/^35/later/' src/main.js");
    ends(0, box, "undo", id);
    expect(box.bash("diff src/main.js ~/expected; ls -F . src").stdout).toBe(".:\nsrc/\n\nsrc:\nmain.js*\n");
  });

  test("by the user between two steps that --to takes back", () => {
    const box = project("repository .; sed 's/^20/mine/' app.js > ~/expected");
    call(box, "sed -i 3d app.js");
    const id = newestId(box);
    userRuns(box, "sed -i 's/^20/mine/' app.js");
    call(box, "sed -i '/^35/d' app.js");
    ends(0, box, "undo", "--to", id);
    expect(box.bash("diff app.js ~/expected").stdout).toBe("");
  });
});

describe("where edits overlap", () => {
  function overlapping() {
    const box = project("repository .; echo notes > notes.md");
    script(box, "sed -i 's/^5$/step/' app.js; rm notes.md");
    const id = newestId(box);
    userRuns(box, "sed -i 's/^step/mine/' app.js");
    return { box, id, edited: everything(box) };
  }

  test("nothing changes, and three ways on are offered", () => {
    const { box, id, edited } = overlapping();
    expect(ends(1, box, "undo", id)).toMatch(/app\.js.*--leave.*--markers.*--force/s);
    expect(everything(box)).toEqual(edited);
  });

  test.each([
    ["--leave", 1, /^4\nmine\n6$/m],
    ["--markers", 1, /^4\n<{7}.*\nmine\n(.*\n)*={7}\n5\n>{7}.*\n6$/m],
    ["--force", 0, /^4\n5\n6$/m],
  ])("%s restores the rest, and a redo brings the newer edit back", (flag, status, content) => {
    const { box, id, edited } = overlapping();
    ends(status, box, "undo", id, flag);
    expect(box.read("app.js")).toMatch(content);
    expect(box.read("notes.md")).toBe("notes\n");
    ends(0, box, "redo");
    expect(everything(box)).toEqual(edited);
  });

  test.each([
    ["made a file that has been edited", "echo new > file", "echo mine >> file"],
    ["deleted a file that has been made again", "rm app.js", "echo mine > app.js"],
    ["edited a file that has been deleted", "echo more >> app.js", "rm app.js"],
  ])("because the step %s, nothing changes", (_, step, later) => {
    const box = project("repository .");
    script(box, step);
    const id = newestId(box);
    userRuns(box, later);
    const edited = everything(box);
    ends(1, box, "undo", id);
    expect(everything(box)).toEqual(edited);
  });
});

test("an undo says which branches it restored, and which it removed", () => {
  const box = project("repository .; git branch old");
  call(box, "git branch -q -D old; git branch new");
  expect(ends(0, box, "undo")).toContain("restored branch old; removed branch new.");
});

describe("repeating", () => {
  test("the undo of one id changes nothing, and one redo still takes it back", () => {
    const box = project("repository .");
    call(box, "echo new > app.js");
    const id = newestId(box);
    for (const args of [["undo", id], ["undo", id], ["redo"]]) ends(0, box, ...args);
    expect(box.read("app.js")).toBe("new\n");
  });

  test.each([[[]], [["--file", "f"]]])("walks back, and rtk redo forward %j", (args) => {
    const box = project("repository .; echo 0 > f");
    for (const n of [1, 2, 3]) script(box, `echo ${n} > f`);
    const walk = (...verbs) => verbs.map((verb) => ends(0, box, verb, ...args) && Number(box.read("f")));
    expect(walk("undo", "undo", "redo", "undo", "undo")).toEqual([2, 1, 2, 1, 0]);
    ends(1, box, "undo", ...args);
    expect(walk("redo", "redo", "redo")).toEqual([1, 2, 3]);
    ends(1, box, "redo", ...args);
    expect(box.read("f")).toBe("3\n");
  });

  test.each([
    ["the user's", (box) => ends(0, box, "undo")],
    ["the agent's", (box) => call(box, "CLAUDE_CODE_SESSION_ID=s rtk undo")],
  ])("never takes back a rescue: %s", (_, rescue) => {
    const box = project("repository .; echo notes > notes.md");
    call(box, "rm notes.md");
    rescue(box);
    for (const line of ["echo one > one.js", "echo junk > junk.js"]) call(box, line, { session_id: "later" });
    for (let n = 0; n < 3; n++) {
      box.rtk(["undo"]);
      expect(box.read("notes.md")).toBe("notes\n");
    }
  });

  test("never takes back the user's own edit", () => {
    const box = project("repository .; echo notes > notes.md");
    call(box, "rm notes.md");
    userRuns(box, "echo mine > app.js");
    call(box, "touch new");
    ends(0, box, "undo");
    expect([box.read("notes.md"), box.read("app.js")]).toEqual(["notes\n", "mine\n"]);
  });
});

describe("--prompt", () => {
  function afterTwoPrompts() {
    const box = project("repository .; echo notes > notes.md");
    call(box, "echo first >> app.js", prompt(box, "add a line"));
    const [before, turn] = [everything(box), prompt(box, "tidy up")];
    userRuns(box, "cp app.js ~/rewound");
    agentWrites(box, "app.js", "one\n", turn);
    call(box, "rm notes.md; touch new", turn);
    agentWrites(box, "app.js", "two\n", turn);
    return { box, before };
  }

  test("takes back the last prompt's steps, and then those of the one before", () => {
    const { box, before } = afterTwoPrompts();
    prompt(box, "what happened?");
    ends(0, box, "undo", "--prompt");
    expect(everything(box)).toEqual(before);
    ends(0, box, "undo", "--prompt");
    expect(box.read("app.js")).not.toContain("first");
  });

  test("finishes what the agent's own rewind began", () => {
    const { box, before } = afterTwoPrompts();
    userRuns(box, "cp ~/rewound app.js");
    ends(0, box, "undo", "--prompt");
    expect(everything(box)).toEqual(before);
  });
});

describe("with two sessions in one folder", () => {
  const FILES = "repository .; echo base | tee login.js cart.js; commit";
  const both = (box) => [box.read("login.js"), box.read("cart.js")].map((text) => text.trim());
  function twoChats() {
    const box = project(FILES);
    call(box, "echo first > login.js", prompt(box, "log in", "one"));
    call(box, "echo second > cart.js", prompt(box, "add a cart", "two"));
    return box;
  }

  test.each([[[]], [["--prompt"]]])("an agent's undo takes only its own session's steps %j", (args) => {
    const box = twoChats();
    const agent = seenFrom(box, ".", { CLAUDE_CODE_SESSION_ID: "one" });
    ends(0, agent, "undo", ...args);
    ends(1, agent, "undo", ...args);
    expect(both(box)).toEqual(["base", "second"]);
  });

  test("--to stays in the step's session and says what it left, unless told to take all", () => {
    const box = twoChats();
    const [, first] = stepIds(box);
    expect(ends(0, box, "undo", "--to", first)).toContain("--all-sessions");
    expect(both(box)).toEqual(["base", "second"]);
    ends(0, box, "undo", "--to", first, "--all-sessions");
    expect(both(box)).toEqual(["base", "base"]);
  });

  test.each([
    ["a shell call", (box) => call(box, "sed -i s/base/second/ cart.js", { session_id: "two" })],
    ["a write", (box) => agentWrites(box, "cart.js", "second\n", { session_id: "two" })],
  ])("a step leaves out %s that began and ended within it", (_, inner) => {
    const box = project(FILES);
    const end = begin(box, { tool_input: { command: "npm run slow" }, session_id: "one" });
    userRuns(box, "echo first > login.js");
    inner(box);
    end();
    ends(0, seenFrom(box, ".", { CLAUDE_CODE_SESSION_ID: "one" }), "undo");
    expect(both(box)).toEqual(["base", "second"]);
  });

  test("a bare undo refuses where either of two calls may have made a change", () => {
    const box = project(FILES);
    const calls = ["one", "two"].map((session_id) => begin(box, { tool_input: { command: "make" }, session_id }));
    userRuns(box, "echo first > login.js; echo second > cart.js");
    for (const end of calls) end();
    ends(1, box, "undo");
    expect(both(box)).toEqual(["first", "second"]);
  });
});
