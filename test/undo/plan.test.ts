import { describe, expect, test } from "vitest";
import { settle } from "../../src/undo/calls/attribution.ts";
import { discardedLines } from "../../src/undo/discarded-lines.ts";
import { planFiles } from "../../src/undo/restore/plan-files.ts";
import { planGit } from "../../src/undo/restore/plan-git.ts";

// In these tables a file is its content, one letter for each line. `-` is no file, `/` a folder, and `?` an end that nobody saw.
// `big:NAME` is a file that was only seen, known by its inode.

function entryOf(text) {
  if (text === "-" || text === undefined) return { kind: "absent" };
  if (text === "?") return { kind: "unknown" };
  if (text === "/") return { kind: "folder" };
  if (text.startsWith("big:")) return { kind: "file", size: 9, identity: text, modified: 1, unsaved: "large" };
  return { kind: "file", size: text.length, content: text };
}

const textOf = (entry) =>
  entry.kind === "file" ? (entry.content ?? entry.identity) : entry.kind === "folder" ? "/" : "-";

/** Line by line, which is enough for texts of one length. */
function merge(now, base, wanted, style) {
  const [ours, middle, theirs] = [now, base, wanted].map(({ content = "" }) => [...content]);
  const lines = ours.map((line, at) =>
    line === middle[at] ? theirs[at] : [line, middle[at]].includes(theirs[at]) ? line : "!",
  );
  return lines.includes("!") && style !== "markers" ? undefined : { content: lines.join(""), size: lines.length };
}

function presentOf(disk, { open = [], databases = [], renames = [], namesakes = {} }) {
  const at = (path) => (path === "/" || path === "/p" ? entryOf("/") : entryOf(disk[path.slice(3)]));
  const paths = Object.keys(disk).map((name) => `/p/${name}`);
  return {
    at,
    merge,
    namesakeOf: (path) => namesakes[path.slice(3)] && `/p/${namesakes[path.slice(3)]}`,
    below: (folder) => paths.filter((path) => path.startsWith(`${folder}/`)),
    placeOf: ({ identity }) => identity && paths.find((path) => at(path).identity === identity),
    problemWith: ({ unsaved }) => unsaved,
    isDatabase: (path) => databases.includes(path.slice(3)),
    userOf: (files) => (files.some((path) => open.includes(path.slice(3))) ? "server" : undefined),
    renamesIn: (changes) =>
      renames.map((names) => names.map((name) => changes.find(({ path }) => path === `/p/${name}`))),
  };
}

/** Each step is `{ name: "before>after" }`, oldest first. Gives what changes, and the names under each kind of remark. */
function planned(steps, disk, { choice = "stop", marks = {}, contested = [], ...world } = {}) {
  const changes = steps.flatMap((step, position) =>
    Object.entries(step).map(([name, change]) => {
      const [before, after] = change.split(">").map(entryOf);
      return { path: `/p/${name}`, position, before, after, ...marks[name] };
    }),
  );
  const wishes = { choiceFor: () => choice, contested: new Set(contested.map((name) => `/p/${name}`)) };
  const { actions, ...remarks } = planFiles(changes, presentOf(disk, world), wishes);
  const written = actions.map(({ path, wanted, movedFrom }) => [
    path.slice(3),
    movedFrom ? `from ${movedFrom.slice(3)}` : textOf(wanted),
  ]);
  const named = Object.entries(remarks).flatMap(([kind, all]) =>
    all.length > 0 ? [[kind, all.map((remark) => (remark.path ?? remark).slice(3))]] : [],
  );
  return { writes: Object.fromEntries(written), ...Object.fromEntries(named) };
}

const DATA = { together: "/p/pg" };

describe("planning files", () => {
  test.each([
    [
      "a deletion, an edit and a new file",
      [{ a: "x>-", b: "x>y", c: "->x" }],
      { b: "y", c: "x" },
      {},
      { writes: { a: "x", b: "x", c: "-" } },
    ],
    ["what is back already", [{ a: "x>y" }], { a: "x" }, {}, { writes: {} }],
    ["a later edit elsewhere in the file", [{ a: "abc>Xbc" }], { a: "XbZ" }, {}, { writes: { a: "abZ" } }],
    [
      "the user's edit between two steps",
      [{ a: "abc>Xbc" }, { a: "XYc>XYZ" }],
      { a: "XYZ" },
      {},
      { writes: { a: "aYc" } },
    ],
    ["a rewind to between two steps", [{ a: "a>b" }, { a: "b>c" }], { a: "b" }, {}, { writes: { a: "a" } }],
    [
      "a step that discarded the user's edit",
      [{ a: "ab>Xb" }, { a: "XY>ab" }],
      { a: "ab" },
      {},
      { writes: { a: "aY" } },
    ],
    ["an overlap", [{ a: "ab>Xb" }], { a: "Yb" }, {}, { writes: { a: "ab" }, overlaps: ["a"] }],
    [
      "an overlap that is left",
      [{ a: "ab>Xb", b: "x>y" }],
      { a: "Yb", b: "y" },
      { choice: "leave" },
      { writes: { b: "x" }, overlaps: ["a"] },
    ],
    [
      "an overlap with markers",
      [{ a: "ab>Xb" }],
      { a: "YZ" },
      { choice: "markers" },
      { writes: { a: "!Z" }, overlaps: ["a"] },
    ],
    [
      "a new file that was edited since",
      [{ a: "->x" }],
      { a: "y" },
      { choice: "markers" },
      { writes: {}, overlaps: ["a"] },
    ],
    ["an end that nobody saw", [{ a: "x>?" }], { a: "y" }, {}, { writes: { a: "x" } }],
    [
      "another call's change, perhaps",
      [{ a: "x>y" }],
      { a: "y" },
      { contested: ["a"], choice: "leave" },
      { writes: {}, overlaps: ["a"] },
    ],
    [
      "a rename, with edits under the new name",
      [{ a: "ab>-", b: "->ab" }],
      { b: "aZ" },
      { renames: [["a", "b"]] },
      { writes: { a: "aZ", b: "-" } },
    ],
    [
      "a loss, and what was made from it",
      [{ a: "big:1>-", "a.gz": "->z" }],
      { "a.gz": "z" },
      {},
      { writes: {}, lost: ["a"], kept: ["a.gz"] },
    ],
    [
      "a swap of two large files",
      [{ a: "big:1>big:2", b: "big:2>big:1" }],
      { a: "big:2", b: "big:1" },
      {},
      { writes: { a: "from b", b: "from a" } },
    ],
    [
      "a rotation that overwrote the last",
      [{ new: "big:1>-", app: "big:2>big:1", old: "big:3>big:2" }],
      { app: "big:1", old: "big:2" },
      {},
      { writes: { new: "from app", app: "from old", old: "-" }, lost: ["old"] },
    ],
    [
      "a file that was moved in",
      [{ a: "->x" }],
      { a: "x" },
      { marks: { a: { wasMovedIn: true } } },
      { writes: {}, kept: ["a"] },
    ],
    ["a missing folder", [{ "d/e/a": "x>-" }], {}, {}, { writes: { "d/e/a": "x", "d/e": "/", d: "/" } }],
    [
      "a newer file in a folder's place",
      [{ "d/a": "x>-" }],
      { d: "y" },
      { choice: "leave" },
      { writes: {}, overlaps: ["d"] },
    ],
    [
      "a newer file under another spelling",
      [{ A: "x>-" }],
      { a: "y" },
      { namesakes: { A: "a" } },
      { writes: { A: "x", a: "-" }, overlaps: ["a"] },
    ],
    [
      "a rename that changed only the case",
      [{ A: "x>-", a: "->x" }],
      { a: "x" },
      { namesakes: { A: "a" } },
      { writes: { A: "x", a: "-" } },
    ],
    [
      "a database and its journal",
      [{ db: "x>y" }],
      { db: "y", "db-wal": "w" },
      { databases: ["db"] },
      { writes: { db: "x", "db-wal": "-" } },
    ],
    [
      "a database that is open",
      [{ db: "x>y", a: "x>y" }],
      { db: "y", a: "y" },
      { databases: ["db"], open: ["db"] },
      { writes: { a: "x" }, inUse: ["db"] },
    ],
    [
      "a server's folder with one file unsaved",
      [{ "pg/a": "x>y", "pg/b": "big:1>y" }],
      { pg: "/", "pg/a": "y", "pg/b": "y" },
      { marks: { "pg/a": DATA, "pg/b": DATA } },
      { writes: {}, lost: ["pg/b"], kept: ["pg"] },
    ],
    [
      "a server's folder with a newer file",
      [{ "pg/a": "x>y" }],
      { pg: "/", "pg/a": "y", "pg/new": "z" },
      { marks: { "pg/a": DATA }, choice: "leave" },
      { writes: {}, overlaps: ["pg/new"], kept: ["pg"] },
    ],
  ])("%s", (_name, steps, disk, options, expected) => expect(planned(steps, disk, options)).toEqual(expected));
});

describe("planning git", () => {
  const MAIN = "refs/heads/main";
  const staged = (blob) => ({ stages: blob ? [`100644 ${blob} 0`] : [] });
  const stashes = (...oids) => oids.map((oid) => ({ oid, message: oid }));
  const moves = (before, after) => ({ head: after, refs: [{ name: MAIN, before, after }] });
  const stages = (before, after, wasStaged) => ({
    head: "c1",
    index: [{ name: "f", before: staged(before), after: staged(after), wasStaged }],
  });

  test.each([
    ["a branch goes back", [moves("c1", "c2")], { head: "c2" }, { refs: ["c1"] }],
    ["through two steps", [moves("c1", "c2"), moves("c2", "c3")], { head: "c3" }, { refs: ["c1"] }],
    ["newer commits", [moves("c1", "c2")], { head: "c3" }, { refs: ["c1"], overlap: /newer commits/ }],
    [
      "a commit between two steps",
      [moves("c1", "c2"), moves("c3", "c4")],
      { head: "c4" },
      { refs: ["c1"], overlap: /newer commits/ },
    ],
    [
      "a pushed commit",
      [moves("c1", "c2")],
      { head: "c2", pushedTo: () => "refs/remotes/origin/main" },
      { refs: ["c1"], overlap: /pushed to .*origin/ },
    ],
    [
      "another worktree's branch",
      [moves("c1", "c2")],
      { head: "c2", elsewhere: new Map([[MAIN, "/w"]]) },
      { refs: ["c1"], overlap: /checked out in \/w/ },
    ],
    [
      "staged work that was discarded, with commits since",
      [stages("mine", "old", true)],
      { head: "c2", f: "old" },
      { index: ["mine"] },
    ],
    ["what was staged has been committed since", [stages("old", "new", false)], { head: "c2", f: "new" }, {}],
    [
      "staged again since",
      [stages("mine", "old", true)],
      { head: "c1", f: "newer" },
      { index: ["mine"], overlap: /f has been staged/ },
    ],
    [
      "a dropped stash gets its place, under a newer one",
      [{ stashes: { before: stashes("s3", "s2", "s1"), concerned: ["s2"] } }],
      { head: "c1", stashes: stashes("s4", "s3", "s1") },
      { stashes: ["s4", "s3", "s2", "s1"] },
    ],
  ])("%s", (_name, steps, { f, ...now }, expected) => {
    const changes = steps.map((step, position) => ({
      workTree: "/p",
      gitDir: "/p/.git",
      position,
      refs: [],
      index: [],
      ...step,
    }));
    const usual = {
      refs: new Map([[MAIN, now.head]]),
      index: new Map([["f", staged(f)]]),
      stashes: [],
      elsewhere: new Map(),
      pushedTo() {},
    };
    const plan = planGit(changes, { ...usual, ...now });
    expect(plan.refs.map(({ after }) => after)).toEqual(expected.refs ?? []);
    expect(plan.index.map(({ after }) => after)).toEqual((expected.index ?? []).map(staged));
    expect(plan.stashes?.wanted.map(({ oid }) => oid)).toEqual(expected.stashes);
    expect(plan.overlaps).toEqual(expected.overlap ? [expect.stringMatching(expected.overlap)] : []);
  });
});

describe("a change that was logged while a call ran", () => {
  const [shell, write] = ["shell", "write"].map((kind) => (...writes) => ({ kind, writes }));
  test.each([
    ["was taken for the user's", shell(), { kind: "user" }, "call"],
    ["is named by the call alone", shell("/p/a"), shell(), "call"],
    ["is named by the other alone", shell(), shell("/p/a"), "other"],
    ["is named more closely by the other", shell("/p"), shell("/p/a"), "other"],
    ["is a write tool's own file", write("/p/a"), shell("/p/a"), "call"],
    ["is not a write tool's file", write("/p/b"), { kind: "user" }, "other"],
    ["is an undo's", shell("/p/a"), { kind: "undo" }, "other"],
    ["is named by neither", shell(), shell(), "both"],
  ])("%s", (_name, call, other, owner) => {
    const [early, change] = [1, 3].map((position) => ({ path: "/p/a", position }));
    const { won, left } = settle(call, 2, { ...other, files: [early, change], git: [] });
    const shared = { ...change, isShared: true };
    const expected = { call: [[change], [early]], other: [[], undefined], both: [[shared], [early, shared]] };
    expect([won.files, left?.files]).toEqual(expected[owner]);
  });
});

test.each([
  ["a formatter's work", "if (a) { b( 'c' ) }", 'if (a) {\n  b("c");\n}', []],
  ["a renamed variable", "const total = sum(items)", "const amount = sum(items)", []],
  ["a line that is gone", "one\nmy own note", "one", ["my own note"]],
  ["a value that is blanked", "KEY=secret", "KEY=", ["KEY secret"]],
])("discarded lines: %s", (_name, before, after, lost) => expect(discardedLines(before, after)).toEqual(lost));
