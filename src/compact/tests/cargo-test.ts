import { foldingSameCause } from "../parts/same-cause.ts";
import { at, formatOf, Section } from "../parts/steps.ts";
import { RUST_FRAMES } from "./rust-backtrace.ts";

const RUNNING = /^running \d+ tests?$/;
const PASSED = /^test (?:[\w:#]+(?: - should panic)?|\S+ - .{0,300}\(line \d+\)(?: - compile(?: fail)?)?) \.\.\. ok$/;
const SUITE = /^( {5}Running (?:unittests )?\S+\.rs) \(\S+-[0-9a-f]{16}(?:\.exe)?\)$/;
const CAPTURED = /^---- (\S.*) stdout ----$/;
const PANIC = /^thread '[^']{1,500}' (?:\(\d+\) )?panicked at (\S{1,500}:\d+:\d+):$/;

/** Rust's test harness, as `cargo test` runs it. */
export const cargoTest = formatOf("cargo-test", [SUITE, RUNNING, PASSED, CAPTURED], () => {
  // What a test printed may look like the harness's own lines.
  const captured = new Section([CAPTURED], /^test result: /);
  // `--show-output` prints the same blocks for tests that passed.
  const successes = new Section([/^successes:$/], /^(?:failures:$|test result: )/);
  return [
    captured.steps,
    successes.steps,
    foldingSameCause({
      title: CAPTURED,
      titleSize: () => (successes.inside ? 0 : 1),
      nameIn: (title) => title.replace(CAPTURED, "$1"),
      isBody: (line) => !CAPTURED.test(line) && line !== "failures:",
      place: PANIC,
      ...RUST_FRAMES,
    }),
    at(PASSED, (page) => {
      if (!captured.inside) page.omit(1 + page.count(PASSED, 1));
    }),
    at(SUITE, (page) => page.shorten(1, SUITE.exec(page.line)?.[1] ?? page.line)),
  ];
});
