import { describe, expect, test } from "vitest";
import { stepsOf } from "../support/backups.ts";
import { call, ends, everything, expectTakenBack, project, script } from "../support/losses.ts";

const SMALL_FILES = { settings: { max_file_megabytes: 0.01 } };

describe("by default, ignored work comes back", () => {
  test.each([
    ["a file of 6 MB", "ignore '*.db'; random 6M dev.db", ": > dev.db"],
    ["a folder of 250 files", "ignore data/; mkdir data; for n in {1..250}; do echo $n > data/$n; done", "rm data/*"],
    [
      "a .env behind 1,200 source maps",
      "mkdir a z; touch a/i.ts z/i.ts; commit; ignore '*.map' .env; touch a/{1..1200}.map; echo old > z/.env",
      "rm a/*.map; sed -i s/old/new/ z/.env",
    ],
    [
      "what a line first stops ignoring and then cleans away",
      "ignore uploads/; mkdir uploads; for n in {1..250}; do echo $n > uploads/$n; done",
      "git checkout -q --orphan pages; git rm -qrf .; git clean -fdq",
    ],
    ["what only .git/info/exclude ignores", "mkdir .git/info; echo mine > .git/info/exclude; echo x > mine", "rm mine"],
  ])("%s", (_, setup, lines) => {
    const box = project(`repository .; ${setup}`);
    call(box, "echo wanted > app.js; git add app.js");
    expectTakenBack(box, () => script(box, lines));
  });

  test.each([
    ["packages/build", ".env"],
    ["src/tmp", "notes.md"],
    ["tools/dist", "local.json"],
  ])("from the source folder %s: %s", (folder, name) => {
    const box = project(
      `repository .; mkdir -p ${folder}; touch ${folder}/index.js; commit; ignore ${name}; echo mine > ${folder}/${name}`,
    );
    call(box, "echo wanted > app.js");
    expectTakenBack(box, () => script(box, `echo > ${folder}/${name}`));
  });
});

test("a file that a call only stops ignoring, or starts to, is neither new nor deleted", () => {
  const box = project("repository .; ignore node_modules/ data/; random 1K data/a; random 1K notes/b");
  expectTakenBack(box, () => script(box, "printf 'node_modules/\\nnotes/\\n' > .gitignore"));
});

test("a bare undo passes over a rebuild", () => {
  const box = project("repository .; ignore dist/; mkdir dist; echo 1 > dist/app.js; echo notes > notes.md");
  script(box, "rm notes.md");
  script(box, "echo 2 > dist/app.js");
  ends(0, box, "undo");
  expect([box.read("notes.md"), box.read("dist/app.js")]).toEqual(["notes\n", "2\n"]);
});

describe("past a limit", () => {
  const LIMITS = {
    max_file_megabytes: [0.01, "random 20K data/z/lost"],
    max_megabytes: [0.2, "random 400K data/z/lost"],
    max_files: [5, "mkdir -p data/z; for n in {1..9}; do echo $n > data/$n; done; random 20K data/z/lost"],
  };
  const DAMAGE = {
    deleted: "rm data/z/lost",
    "written in place": "printf changed | dd of=data/z/lost conv=notrunc status=none",
    "replaced by a small file": "echo new > new; mv new data/z/lost",
    "deleted with its folder": "rm -r data/z",
  };
  const kinds = [
    ...Object.keys(DAMAGE).map((damage) => ["max_file_megabytes", damage]),
    ["max_megabytes", "written in place"],
    ["max_files", "deleted"],
  ];

  test.each(kinds)("of %s, a file that is %s is named at once and by the undo, which stops there", (limit, damage) => {
    const [value, setup] = LIMITS[limit];
    const box = project(`repository .; ignore data/; ${setup}`, { settings: { [limit]: value } });
    call(box, "echo wanted > app.js");
    expect(script(box, DAMAGE[damage])).toContain("data/z");
    const left = box.bash("cksum data/z/lost").stdout;
    expect(ends(1, box, "undo")).toContain("data/z/lost");
    expect([box.read("app.js"), box.bash("cksum data/z/lost").stdout]).toEqual(["wanted\n", left]);
  });

  test("every lost file is named, and the rest comes back", () => {
    const box = project(
      "repository .; for n in {10..39}; do random 11K media/$n.mov; done; echo a > notes",
      SMALL_FILES,
    );
    script(box, "rm -r media notes");
    const lost = stepsOf(box)[0].changes.filter(({ notSaved }) => notSaved);
    expect(lost).toHaveLength(30);
    const said = ends(1, box, "undo");
    for (let n = 10; n < 40; n++) expect(said).toContain(`media/${n}.mov`);
    expect(box.read("notes")).toBe("a\n");
  });

  test("an undo keeps what may be the only remains of a lost file", () => {
    const box = project("repository .; random 20K dump.sql; cp dump.sql ~/original", SMALL_FILES);
    script(box, "gzip dump.sql");
    ends(1, box, "undo");
    expect(box.bash("zcat dump.sql.gz | cmp - ~/original").status).toBe(0);
  });

  test("a file that a call makes, or makes grow, is saved before the undo removes it", () => {
    const box = project("repository .; echo small > grows", SMALL_FILES);
    expectTakenBack(box, () => script(box, "random 50K grows; random 50K new"));
  });

  test("a clean file comes back from git", () => {
    const box = project("repository .; random 50K video; commit", SMALL_FILES);
    expectTakenBack(box, () => script(box, ": > video"));
  });

  test("rtk doctor names what is not protected, and the setting that would protect it", () => {
    const box = project("repository .; random 20K video.mov", SMALL_FILES);
    script(box, "touch new");
    expect(box.rtk(["doctor"]).stdout).toMatch(/video\.mov.*(max_file_megabytes|include) = /s);
  });
});

describe.each([
  ["saved", {}],
  ["too large to save", SMALL_FILES],
])("renames of files that are %s", (_, options) => {
  test.each([
    "mv a.db t; mv b.db a.db; mv t b.db",
    "mv c.db d.db; mv b.db c.db; mv a.db b.db; echo new > a.db",
    "mv blue t; mv green blue; mv t green",
    "mv a.db t; mkdir a.db; mv t a.db/a.db",
    "mv blue/x t; rmdir blue; mv t blue",
  ])("%s", (lines) => {
    const files = "for name in a.db b.db c.db blue/x green/x; do random 20K $name; done";
    const box = project(`repository .; ignore '*.db'; ${files}`, options);
    expectTakenBack(box, () => script(box, lines));
  });
});

test("a rename over an unsaved file never costs the file that is left", () => {
  const box = project("repository .; random 20K a; random 20K b; cp a ~/a", SMALL_FILES);
  script(box, "mv a b");
  expect(ends(1, box, "undo")).toMatch(/\bb\b/);
  expect(box.bash("cmp a ~/a || cmp b ~/a").status).toBe(0);
});

describe("what a script moved in from elsewhere", () => {
  test.each([
    ["mv ~/inbox/photo.jpg .", "photo.jpg"],
    ["mv ~/inbox album", "album/photo.jpg"],
    ["mkdir new; mv ~/inbox/photo.jpg new/; echo tag >> new/photo.jpg", "new/photo.jpg"],
    ["mv node_modules/patched.js .", "patched.js"],
  ])("stays, and the undo says so: %s", (lines, file) => {
    const box = project(`repository .; ignore node_modules/; mkdir ~/inbox node_modules
      echo only | tee ~/inbox/photo.jpg > node_modules/patched.js; sleep 0.05`);
    script(box, `${lines}; echo more >> app.js`);
    expect(ends(1, box, "undo")).toContain(file.split("/")[0]);
    expect(box.read(file)).toMatch(/^only/);
    expect(box.read("app.js")).not.toContain("more");
  });

  test("goes back where the line names its source", () => {
    const box = project("repository .; mkdir ~/inbox; echo only > ~/inbox/photo.jpg");
    const before = everything(box);
    call(box, "mv ~/inbox/photo.jpg . && echo more >> app.js");
    ends(0, box, "undo");
    expect([everything(box), box.read("~/inbox/photo.jpg")]).toEqual([before, "only\n"]);
  });
});

describe("undo.exclude follows .gitignore's rules", () => {
  const FILES = ["notes.md", "secrets/key", "secrets/README.md", "src/secrets/key", "src/a.pem", "b.pem"];

  test.each([
    [["secrets/*", "!secrets/README.md"], ["secrets/key"]],
    [["/secrets"], ["secrets/key", "secrets/README.md"]],
    [["*.pem", "!/b.pem"], ["src/a.pem"]],
    [["src/**/key", "# notes.md"], ["src/secrets/key"]],
  ])("%j", (exclude, excluded) => {
    const box = project(`repository .; for f in ${FILES.join(" ")}; do random 9 $f; done`, { settings: { exclude } });
    script(box, `rm ${FILES.join(" ")}`);
    ends(excluded.length > 0 ? 1 : 0, box, "undo");
    expect(FILES.filter((file) => !box.exists(file))).toEqual(excluded);
  });
});

test("undo.include keeps a file whatever its size or name", () => {
  const settings = { max_file_megabytes: 0.01, include: ["*.ckpt", "node_modules/patched/"] };
  const files = "random 50K models/a.ckpt; random 9 node_modules/patched/index.js";
  const box = project(`repository .; ignore models/ node_modules/; ${files}`, { settings });
  expectTakenBack(box, () => script(box, ": > models/a.ckpt; : > node_modules/patched/index.js"));
});
