import path from "node:path";
import { expect, test } from "vitest";
import { trustRecords } from "../support/codex-trust.ts";
import { driveCodex } from "./support/codex.ts";
import { testRealAgent } from "./support/conformance.ts";
import { failingProject, recallFirst } from "./support/project.ts";

const RULES = `
prefix_rule(pattern = ["git", "log"], decision = "prompt")
prefix_rule(pattern = ["git", "push"], decision = "forbidden")
prefix_rule(pattern = ["rm", "private.txt"], decision = "forbidden")
`;

/** Outside /tmp, which the sandbox leaves writable. The login shell's PATH has Node, and no rtk. */
function project() {
  const box = failingProject("/var/tmp");
  box.write("~/.profile", `PATH=${path.dirname(process.execPath)}:/usr/bin:/bin\n`);
  box.write("~/.codex/rules/default.rules", RULES);
  // In this sandbox `node --test` loses its own children's output, with or without rtk.
  box.write("package.json", JSON.stringify({ scripts: { test: "node cart.test.js" } }));
  return box;
}

testRealAgent("codex", { project, drive: driveCodex });

test("the hook runs once the user trusts it, also in code mode, and an allow rule still lifts the sandbox", async () => {
  const box = project();
  box.rtk(["init", "--agent", "codex"]);
  const [skipped] = (await driveCodex(box, ["npm test"], { trusted: false })).calls;
  expect(skipped.result).toContain("sums 17 items");

  const record = trustRecords(box);
  box.write("~/.codex/config.toml", record);
  box.write("~/.codex/rules/git.rules", 'prefix_rule(pattern = ["git", "commit"], decision = "allow")');
  const steps = ["npm test", recallFirst, "touch ~/probe", "git commit --allow-empty -m outside"];
  const { calls } = await driveCodex(box, steps, { trusted: false, codeMode: true });
  expect(calls[0].result).toMatch(/6664.*rtk recall/s);
  expect(calls[1].result).toContain("sums 17 items");
  expect(calls[2].result).toContain("Read-only");
  expect(box.bash("git log -1 --format=%s").stdout).toBe("outside\n");
});
