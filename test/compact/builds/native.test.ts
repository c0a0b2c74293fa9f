import { expect, test } from "vitest";
import { readArgv } from "../../../src/command/launchers.ts";
import { matchCommand } from "../../../src/compact/commands/match.ts";
import { compact } from "../../support/compact.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const COMPILES = lines(20, (n) => `gcc -O2 -Wall -c -o src/part${n}.o src/part${n}.c`);

test.each(["make -n", "make V=1", "make --trace all"])("%s asks for the commands, so they stay", async (command) => {
  expect(await compact(command, COMPILES)).toBe(COMPILES);
});

test("a compiler line with other flags stays", async () => {
  const odd = "gcc -O0 -Wall -c -o src/odd.o src/odd.c";
  const shown = await compact("make", `${COMPILES}${odd}\n`);
  expect(shown).toContain(odd);
  expect(shown).not.toContain("part7");
});

test("make's folder lines stay only where the folder changes", async () => {
  const visit = (depth, folder, inside) =>
    `make[${depth}]: Entering directory '${folder}'\n${inside}make[${depth}]: Leaving directory '${folder}'\n`;
  const inner = visit(2, "/shop/lib", "cart.c is stale\n");
  const raw = visit(1, "/shop", visit(2, "/shop", "").repeat(5) + inner);
  expect(await compact("make", raw)).toBe(visit(1, "/shop", inner));
});

test("a later Clippy finding keeps the name of its lint", async () => {
  const link = "https://rust-lang.github.io/rust-clippy/rust-1.95.0/index.html#ptr_arg";
  const finding = `warning: slice\n --> src/a.rs:1:1\n  = help: for further information visit ${link}\n\n`;
  expect(await compact("cargo clippy", finding.repeat(3))).toContain("src/a.rs:1:1\n  = clippy::ptr_arg\n");
});

test("Gradle's skipped tests, failed tasks and particular advice stay", async () => {
  const kept =
    "> Task :app:test UP-TO-DATE\n> Task :lint FAILED\n> Task :jar\n* Try:\n> Run gradle tasks to list them.\n";
  const shown = await compact("./gradlew check", lines(20, (n) => `> Task :part${n}:classes UP-TO-DATE`) + kept);
  expect(shown).toContain(kept);
  expect(shown).not.toContain("part7");
});

test.each([
  "gcc -E main.c",
  "cargo run",
  "cargo metadata",
  "go run .",
  "go test -json ./...",
  "cmake -E cat notes.txt",
  "apt show curl",
])("%s prints data, and no rule covers it", (command) => {
  expect(matchCommand(readArgv(command.split(" ")))).toBeUndefined();
});

test.each([
  ["go test -v", (n) => `=== RUN   Test${n}\n--- PASS: Test${n} (0.00s)`, "=== RUN   TestHangs"],
  ["ctest", (n) => `    Start ${n}: t\n${n}/21 Test #${n}: t ....   Passed    0.01 sec`, "    Start 21: hangs"],
  ["mvn test", (n) => `[INFO] --- tool:1.${n}:run (default) @ shop ---`, "[INFO] Running shop.HangsTest"],
  ["apt-get install -y shop", (n) => `Setting up lib${n} (1.0) ...`, "Setting up hangs (1.0) ..."],
])("%s keeps the name of what never ended", async (command, finished, started) => {
  const shown = await compact(command, `${lines(40, finished)}${started}\n`);
  expect(shown.split("\n")).toEqual([started, expect.stringContaining("rtk recall"), ""]);
});
