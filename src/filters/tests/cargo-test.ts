import type { Page } from "../core/page.ts";
import { anyOf, formatOf, omitting } from "../parts/steps.ts";

const RUNNING = /^running \d+ tests?$/;
const PASSED = /^test (?:[\w:#]+(?: - should panic)?|\S+ - .{0,300}\(line \d+\)(?: - compile(?: fail)?)?) \.\.\. ok$/;
const SUITE = /^( {5}Running (?:unittests )?\S+\.rs) \(\S+-[0-9a-f]{16}(?:\.exe)?\)$/;
const CAPTURED = /^---- \S.* stdout ----$/;

/** Rust's test harness, as `cargo test` runs it. */
export const cargoTest = formatOf("cargo-test", anyOf(SUITE, RUNNING, PASSED, CAPTURED), () => {
  let captured = false;
  const passing = omitting(PASSED);
  return [
    // What a test printed may look like the harness's own lines.
    (page) => {
      captured = CAPTURED.test(page.line) || (captured && !page.line.startsWith("test result: "));
      if (!captured) passing(page);
    },
    omittingBinaryPath,
  ];
});

function omittingBinaryPath(page: Page): void {
  const suite = SUITE.exec(page.line)?.[1];
  if (suite) page.shorten(1, suite);
}
