import { LONG_LINES, longLine } from "../support/long-lines.ts";
import { claudePayload, cpuMilliseconds, median, RTK, report, scratch } from "./support.ts";

/** The hook's CPU time for a line of ten times the length. Quadratic work would take 100 times as long. */
export function lines() {
  const { folder, env } = scratch();
  const usage = (line) => {
    const stdin = Buffer.from(claudePayload(line, folder));
    return Bun.spawnSync([RTK, "hook", "claude"], { cwd: folder, env, stdin }).resourceUsage;
  };
  const milliseconds = (line) => median([1, 2, 3].map(() => cpuMilliseconds(usage(line))));
  const rows = Object.entries(LONG_LINES).map(([kind, parts]) => {
    const [short, long] = [19_900, 199_000].map((length) => milliseconds(longLine(parts, length)));
    return { kind, long, growth: long / short };
  });
  const worst = (key) => rows.toSorted((a, b) => b[key] - a[key])[0];
  const [steepest, slowest] = [worst("growth"), worst("long")];
  report("Hook at ten times the line's length, worst kind", steepest.growth, {
    atMost: 25,
    unit: "×",
    detail: steepest.kind,
  });
  report("Hook on the longest line, worst kind", slowest.long, { unit: " ms", detail: slowest.kind });
}
