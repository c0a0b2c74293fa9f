import fc from "fast-check";
import { expect, test } from "vitest";
import { agentRuns, agentWrites } from "../support/backups.ts";
import { numbered, project, serve, userAsks } from "./support.ts";

/** The newest prompt, through the server alone. */
async function review(box) {
  const { ask } = await serve(box);
  const { scope } = (await ask("timeline", { entries: 9 })).entries.find((entry) => entry.session);
  const { files } = await ask("changes", { scope });
  const carryOut = async (request) => {
    const { id, overlaps } = await ask("preview", { overlaps: "stop", ...request });
    expect(request.overlaps ? [] : overlaps).toEqual([]);
    return ask("carryOut", { preview: id });
  };
  return {
    files,
    takeBack: (request) => carryOut({ action: "undo", scope, ...request }),
    redo: () => carryOut({ action: "redo" }),
    view: ({ id }) => ask("file", { scope, id }),
  };
}

test("any hunks go back in any order, and the page knows which are gone", async () => {
  const [PLACES, APART] = [[0, 1, 2, 3], 12];
  const edit = fc.record({ removed: fc.nat(2), added: fc.nat(2) }).filter(({ removed, added }) => removed + added > 0);
  const sample = fc.tuple(
    fc.array(edit, { minLength: 4, maxLength: 4 }),
    fc.shuffledSubarray(PLACES, { minLength: 2 }),
  );
  const samples = fc.sample(sample, { seed: 22, numRuns: 5 });
  const textWith = (edits, gone) =>
    PLACES.flatMap((place) => {
      const lines = Array.from({ length: APART }, (_, at) => `old ${place}.${at}\n`);
      const { removed, added } = gone.includes(place) ? { removed: 0, added: 0 } : edits[place];
      // The last place is at the very end of the file, and the first at its very start.
      return lines.toSpliced(place === 3 ? APART - removed : 0, removed, ...Array(added).fill(`new ${place}\n`));
    }).join("");
  const box = project(Object.fromEntries(samples.map(([edits], at) => [`${at}.txt`, textWith(edits, PLACES)])));
  userAsks(box, "Edit");
  for (const [at, [edits]] of samples.entries()) agentWrites(box, `${at}.txt`, textWith(edits, []));
  const { files, takeBack, view } = await review(box);
  for (const [at, [edits, order]] of samples.entries()) {
    const gone = [];
    for (const hunk of order) {
      await takeBack({ file: files[at], hunk });
      gone.push(hunk);
      expect(box.read(`${at}.txt`)).toBe(textWith(edits, gone));
      expect((await view(files[at])).body.takenBack).toEqual(PLACES.map((place) => gone.includes(place)));
    }
  }
});

test("a hunk that two steps wrote is no overlap for the rest of their prompt, once it is back", async () => {
  const box = project({ "a.ts": numbered(40) });
  userAsks(box, "Try twice");
  agentWrites(box, "a.ts", numbered(40, { 5: "draft();", 30: "other();" }));
  agentWrites(box, "a.ts", numbered(40, { 5: "final();", 30: "other();" }));
  const { files, takeBack, redo } = await review(box);
  await takeBack({ file: files[0], hunk: 0 });
  await takeBack({});
  expect(box.read("a.ts")).toBe(numbered(40));
  await redo();
  expect(box.read("a.ts")).toBe(numbered(40, { 30: "other();" }));
  await redo();
  expect(box.read("a.ts")).toBe(numbered(40, { 5: "final();", 30: "other();" }));

  await takeBack({ file: files[0], hunk: 0 });
  expect(box.rtk(["undo", "--prompt"]).status).toBe(0);
  expect(box.read("a.ts")).toBe(numbered(40));
});

test("a renamed file keeps its name when a hunk goes back, and not when all of it does", async () => {
  const box = project({ "old.ts": numbered(40) });
  userAsks(box, "Rename");
  agentRuns(box, "mv old.ts new.ts; sed -i -e '5c five' -e '30c thirty' new.ts");
  const { files, takeBack, view } = await review(box);
  await takeBack({ file: files[0], hunk: 1 });
  expect([box.exists("old.ts"), box.read("new.ts")]).toEqual([false, numbered(40, { 5: "five" })]);
  await takeBack({ file: files[0] });
  expect([box.exists("new.ts"), box.read("old.ts")]).toEqual([false, numbered(40)]);
  expect((await view(files[0])).onDisk).toBe("taken back");
});

test("where the user edits the same line between two steps, each part goes back by itself", async () => {
  const box = project({ "a.ts": "start\n" });
  userAsks(box, "Edit");
  agentWrites(box, "a.ts", "first\n");
  box.write("a.ts", "mine\n");
  agentWrites(box, "a.ts", "second\n");
  const { files, takeBack } = await review(box);
  expect(files.map(({ part }) => part)).toEqual(["Part 1 of 2", "Part 2 of 2"]);
  await takeBack({ file: files[1] });
  expect(box.read("a.ts")).toBe("mine\n");
});

test("a file that was left for an overlap is reported, and can be taken back later", async () => {
  const box = project({ "a.ts": "a\n", "b.ts": "b\n" });
  userAsks(box, "Edit");
  agentRuns(box, "echo agent | tee a.ts b.ts");
  box.write("a.ts", "mine\n");
  const { files, takeBack } = await review(box);
  await expect(takeBack({ overlaps: "stop" })).rejects.toThrow();
  expect((await takeBack({ overlaps: "leave" })).problems).toEqual([expect.stringContaining("a.ts")]);
  expect(box.rtk(["undo", "--list"]).stdout).toMatch(/tee.*\[partly undone\]/);
  await takeBack({ file: files[0], overlaps: "force" });
  expect([box.read("a.ts"), box.read("b.ts")]).toEqual(["a\n", "b\n"]);
});
