import { describe, expect, test } from "vitest";
import { agentRuns, agentWrites, begin, stepsOf, toolEvent, treeOf } from "../support/backups.ts";
import {
  call,
  ends,
  everything,
  expectTakenBack,
  newestId,
  project,
  script,
  seenFrom,
  storedKilobytes,
  userRuns,
} from "../support/losses.ts";
import { has } from "../support/sandbox.ts";

describe.each([
  ["a submodule", "repository ../lib; repository .; submodule add ../lib lib; commit"],
  ["a nested clone that git ignores", "repository .; ignore lib/; repository lib"],
  ["one of a folder's repositories", "repository lib; repository client; seq 9 > app.js"],
])("%s", (_, setup) => {
  const nested = () => project(`${setup}; echo work >> lib/app.js; echo notes > lib/notes.md`);

  test.each([
    "git -C lib reset -q --hard",
    "cd lib && git checkout -qb topic && git commit -qam work && git clean -fdq",
  ])("is in the call's one step: %s", (line) => {
    const box = nested();
    call(box, "echo wanted >> app.js");
    expectTakenBack(box, () => {
      call(box, line);
      expect(stepsOf(box).map(({ command }) => command)).toEqual([line, "echo wanted >> app.js"]);
    });
  });

  test("comes back with its history after a script has deleted it", () => {
    const box = nested();
    userRuns(box, "cd lib; git commit -qam unpushed");
    expectTakenBack(box, () => script(box, "rm -rf lib"));
  });

  test("lists and takes back that step from inside", () => {
    const box = nested();
    expectTakenBack(box, () => script(box, "echo bad | tee app.js lib/app.js"), seenFrom(box, "lib"));
  });

  test("has its edits taken back by --to at the top", () => {
    const box = nested();
    const before = everything(box);
    agentWrites(box, "app.js", "edited\n");
    const id = newestId(box);
    agentWrites(box, "lib/app.js", "edited\n");
    script(seenFrom(box, "lib"), "rm notes.md", { env: { CLAUDE_PROJECT_DIR: box.cwd } });
    ends(0, box, "undo", "--to", id);
    expect(everything(box)).toEqual(before);
  });
});

test.each(["submodule deinit -f lib", "submodule update --force --recursive", "git rm -qf lib; rm -rf .git/modules"])(
  "work in a submodule's submodule survives `%s`",
  (lines) => {
    const box = project(`repository ../inner; repository ../lib; (cd ../lib; submodule add ../inner inner; commit)
      repository .; submodule add ../lib lib; submodule update --init --recursive; commit; echo work >> lib/inner/app.js`);
    expectTakenBack(box, () => script(box, lines));
  },
);

test("a clone that the call made goes, and a redo brings it back", () => {
  const box = project("repository ../lib; repository .");
  expectTakenBack(box, () => script(box, "git clone -q ../lib vendor; echo bad > app.js"));
});

describe("outside the project, what a line spells out comes back", () => {
  const HOME = `printf 'alias g=git\\nexport PATH=mine\\n' > ~/.zshrc; mkdir -p ~/Videos ~/site/conf out
    for n in 1 2 3; do echo $n > ~/Videos/"Take $n.mov"; done; echo conf > ~/site/conf/prod; echo x > out/app.js`;
  const atHome = (box) => treeOf(box.home).filter((line) => !line.startsWith(".local"));

  test.each([
    "sed -i '/export PATH/d' ~/.zshrc",
    "sed -i s/1/x/ ~/Videos/*.mov",
    "dd if=app.js of=$HOME/.zshrc status=none",
    `node -e 'fs.rmSync(process.argv[1], { recursive: true })' ~/site`,
    'cd ~/Videos && for f in Take*.mov; do mv "$f" lesson.mov; done',
    'for f in ~/Videos/*.mov; do truncate -s 0 "$f"; done',
    "find ~/site -type f | xargs sed -i s/conf/x/",
    'ls ~/Videos/* | while read name; do : > "$name"; done',
    `OUT=~/site node -e 'fs.rmSync(process.env.OUT, { recursive: true })'`,
    "sort -o../home/.zshrc app.js",
    "cd ~/site && sed -i s/conf/x/ conf/prod",
    ...(has("rsync") ? ["rsync -a --delete out/ ~/site/"] : []),
  ])("%s", (line) => {
    const box = project(`repository .; ${HOME}`);
    const before = atHome(box).sort();
    agentRuns(box, line);
    expect(atHome(box).sort()).not.toEqual(before);
    ends(0, box, "undo");
    expect(atHome(box).sort()).toEqual(before);
  });

  test("but the copy of what it left alone is dropped, and the home folder is never taken", () => {
    const box = project("repository .; random 2M ~/data/input; random 2M ~/private");
    call(box, "cksum ~/data/input > sum; tar -cf /dev/null --exclude=.local ~");
    ends(0, box, "undo", "--prune");
    expect(storedKilobytes(box)).toBeLessThan(1000);
  });
});

describe("a project", () => {
  function damaged(setup) {
    const box = project(`${setup}; echo notes > notes.md`);
    script(box, "rm notes.md");
    return box;
  }

  test.each([
    ["repository .", "mv project renamed", "renamed"],
    ["seq 9 > app.js", "mv project renamed", "renamed"],
    ["repository .", "mkdir archive; mv project archive/; mkdir project", "archive/project"],
    ["repository .", "cp -a project copied; rm -rf project", "copied"],
  ])("keeps its history when it moves (%s): %s", (setup, move, place) => {
    const box = damaged(setup);
    userRuns(box, `cd ..; ${move}`);
    const moved = seenFrom(box, `../${place}`);
    expect(stepsOf(moved)).toHaveLength(1);
    ends(0, moved, "undo");
    expect([moved.read("notes.md"), box.exists("notes.md")]).toEqual(["notes\n", false]);
  });

  test.each([
    ["mv ../project ../renamed", "renamed"],
    ["mkdir ../archive; mv ../project ../archive/", "archive/project"],
    ["perl -e 'rename q(../project), q(../renamed)'", "renamed"],
  ])("that a call moves is not taken for deleted: %s", (move, place) => {
    const box = project("repository .; echo notes > notes.md");
    const before = everything(box);
    const fields = { tool_input: { command: `rm notes.md; ${move}` }, tool_use_id: "1" };
    begin(box, fields);
    userRuns(box, fields.tool_input.command);
    const moved = seenFrom(box, `../${place}`);
    expect(toolEvent(moved, "PostToolUse", { ...fields, cwd: box.cwd }).systemMessage).toContain("deleted notes.md.");
    ends(0, moved, "undo");
    expect(everything(moved)).toEqual(before);
  });

  test("does not lose its history to a copy, or to a new project in its old place", () => {
    const box = damaged("repository .");
    userRuns(box, "cd ..; cp -a project copy; mv project renamed; repository project");
    const [copy, renamed] = [seenFrom(box, "../copy"), seenFrom(box, "../renamed")];
    expect(stepsOf(renamed)).toHaveLength(1);
    for (const other of [copy, box]) {
      script(other, "echo own > app.js");
      expect(stepsOf(other)).toHaveLength(1);
    }
    ends(0, renamed, "undo");
    expect([renamed, copy, box].map(({ exists }) => exists("notes.md"))).toEqual([true, false, false]);
  });
});

describe("any tool", () => {
  test.each(["mcp__files__write_file", "ToolOfNextYear"])(
    "that is not known only to read has a step: %s",
    (tool_name) => {
      const box = project("repository .; echo notes > notes.md");
      expectTakenBack(box, () => script(box, "echo over > notes.md", { tool_name, tool_input: { document: 7 } }));
    },
  );

  test("that is moved to the background keeps its later changes", () => {
    const box = project("repository .; echo notes > notes.md");
    expectTakenBack(box, () => {
      const fields = { tool_input: { command: "sh job.sh" }, tool_use_id: "1" };
      begin(box, fields);
      userRuns(box, "echo early > app.js");
      toolEvent(box, "PostToolUse", { ...fields, tool_response: { stdout: "", backgroundTaskId: "b1" } });
      userRuns(box, "rm notes.md");
    });
  });

  test("in the background keeps what it writes while the agent only reads, and not the user's edits after that", () => {
    const box = project("repository .; echo notes > notes.md");
    begin(box, { tool_input: { command: "sh job.sh", run_in_background: true } })();
    const endReading = begin(box, { tool_input: { command: "tail job.log" } });
    box.write("notes.md", "late\n");
    endReading();
    userRuns(box, "sleep 0.02; echo mine > app.js");
    expect(box.rtk(["undo"]).stdout).toContain("job.sh");
    expect(["notes.md", "app.js"].map(box.read)).toEqual(["notes\n", "mine\n"]);
  });

  test("has what the user's formatter hook did in its step", () => {
    const box = project("repository .; echo 'my = work' > app.js");
    expectTakenBack(box, () => {
      agentWrites(box, "app.js", "x=2", { tool_use_id: "1" });
      userRuns(box, "echo 'x = 2' > app.js");
      toolEvent(box, "PostToolBatch", { tool_name: undefined, tool_calls: [{ tool_name: "Write", tool_use_id: "1" }] });
    });
  });
});
