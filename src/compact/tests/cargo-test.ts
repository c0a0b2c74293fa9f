import { at, formatOf, Section } from "../parts/steps.ts";

const RUNNING = /^running \d+ tests?$/;
const PASSED = /^test (?:[\w:#]+(?: - should panic)?|\S+ - .{0,300}\(line \d+\)(?: - compile(?: fail)?)?) \.\.\. ok$/;
const SUITE = /^( {5}Running (?:unittests )?\S+\.rs) \(\S+-[0-9a-f]{16}(?:\.exe)?\)$/;
const CAPTURED = /^---- \S.* stdout ----$/;

/** Rust's test harness, as `cargo test` runs it. */
export const cargoTest = formatOf("cargo-test", [SUITE, RUNNING, PASSED, CAPTURED], () => {
  // What a test printed may look like the harness's own lines.
  const captured = new Section([CAPTURED], /^test result: /);
  return [
    captured.steps,
    at(PASSED, (page) => {
      if (!captured.inside) page.omit(1 + page.count(PASSED, 1));
    }),
    at(SUITE, (page) => page.shorten(1, SUITE.exec(page.line)?.[1] ?? page.line)),
  ];
});
