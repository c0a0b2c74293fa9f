import fs from "node:fs";
import { expect, test } from "vitest";
import { NOISY_OUTPUT } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

const FOLDER = "~/.local/share/rtk/outputs-v1";
const compact = (box, input = NOISY_OUTPUT) => box.rtk(["compact", "--command", "make"], { input }).stdout;
const idIn = (output) => /rtk recall (\w+)/.exec(output)[1];

test("recall gives the raw bytes, or some lines of them", () => {
  const box = sandbox();
  const raw = `\x1b[1mfirst\x1b[0m\nsécond\n${NOISY_OUTPUT}last`;
  const id = idIn(compact(box, raw));
  const recall = (...args) => box.rtk(["recall", id, ...args]).stdout;
  expect(recall()).toBe(raw);
  expect(recall("--lines", "2-3")).toBe("sécond\nthe same line again\n");
  expect(recall("--lines", "103-")).toBe("last");
  expect(recall("--grep", "^s.cond$|last")).toBe("sécond\nlast");
});

test.each([[["000000"]], [["../../x"]], [["000000", "--lines", "9-2"]], [["000000", "--grep", "("]]])(
  "recall %j is a clear error",
  (args) => {
    const { status, stdout, stderr } = sandbox().rtk(["recall", ...args]);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/no stored output|is invalid/);
  },
);

test("only the owner can read what is stored, and an output that loses nothing is not stored", () => {
  const box = sandbox();
  const id = idIn(compact(box));
  compact(box, Array.from({ length: 200_000 }, (_, index) => `n${index}\n`).join(""));
  expect(fs.readdirSync(box.path(FOLDER))).toEqual([id]);
  for (const path of [`${FOLDER}/${id}`, FOLDER, `${FOLDER}/..`])
    expect(fs.statSync(box.path(path)).mode & 0o077).toBe(0);
});

test("twenty parallel runs each get their own output back", () => {
  const box = sandbox();
  box.write("noise", NOISY_OUTPUT);
  box.tool("make", 'echo "run $1"; cat noise');
  box.bash("for i in $(seq 20); do rtk make $i > out$i 2>&1 & done; wait");
  for (let run = 1; run <= 20; run++) {
    expect(box.rtk(["recall", idIn(box.read(`out${run}`))]).stdout).toBe(`run ${run}\n${NOISY_OUTPUT}`);
  }
});

test("outputs expire by age and by total size", () => {
  const box = sandbox();
  const old = idIn(compact(box));
  fs.utimesSync(box.path(`${FOLDER}/${old}`), 0, 0);
  box.write("~/.config/rtk/config.toml", "[outputs]\nmax_megabytes = 0.01");
  const ids = Array.from({ length: 8 }, () => idIn(compact(box)));
  expect(fs.readdirSync(box.path(FOLDER)).sort()).toEqual(ids.slice(-5).sort());
});

test("an output too large to store loses nothing", () => {
  const box = sandbox();
  box.write("~/.config/rtk/config.toml", "[outputs]\nmax_megabytes = 0.001");
  expect(compact(box)).toBe(NOISY_OUTPUT);
});

test("with no writable home, the temporary folder serves", () => {
  const box = sandbox({ HOME: "/dev/null" });
  expect(box.rtk(["recall", idIn(compact(box))]).stdout).toBe(NOISY_OUTPUT);
  expect(fs.readdirSync(box.tmp)).toEqual([`rtk-${process.getuid()}`]);
});
