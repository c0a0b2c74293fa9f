import { expect, test } from "vitest";
import { testRealAgent } from "./support/conformance.ts";
import { driveOpencode } from "./support/opencode.ts";
import { failingProject } from "./support/project.ts";
import { outcomeOf } from "./support/scripted-model.ts";

const allowed = ["npm test", "git status", "rm cart.test.js", "rtk undo"].map((prefix) => [`${prefix} *`, "allow"]);
const bash = { "*": "ask", ...Object.fromEntries(allowed), "git push *": "deny", "rm private.txt": "deny" };

function project() {
  const box = failingProject();
  box.write("~/.config/opencode/opencode.json", JSON.stringify({ permission: { bash } }));
  return box;
}

testRealAgent("opencode", { project, drive: driveOpencode });

test("CLAUDE.md still loads, two installs act once, and a recall into a file still asks", async () => {
  const box = project();
  box.write("~/.claude/CLAUDE.md", "Answer in haiku.\n");
  for (const flags of [[], ["--project"]]) box.rtk(["init", "--agent", "opencode", ...flags]);
  const { calls, requests } = await driveOpencode(box, ["npm test", "rtk recall abc123 > private.txt"]);
  const sent = JSON.stringify(requests.at(-1));
  expect(sent).toContain("Answer in haiku.");
  expect(sent.match(/compacted for you/g)).toHaveLength(1);
  expect(calls[0].result.match(/rtk recall/g)).toHaveLength(1);
  expect(outcomeOf(calls[1])).toBe("asked");
});
