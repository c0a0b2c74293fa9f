import { describe, expect, test } from "vitest";
import { doctor } from "../support/doctor.ts";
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

testRealAgent("opencode", {
  project,
  drive: driveOpencode,
  write: (filePath) => ({ $tool: "write", filePath, content: "new" }),
});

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

describe("opencode 2", () => {
  const drive = (box, steps, options) => driveOpencode(box, steps, { ...options, version: 2 });

  testRealAgent("opencode", { project, drive, write: (path) => ({ $tool: "write", path, content: "new" }) });

  test("two installs act once, only a plain recall is spared its prompt, and doctor sees a refused plugin", async () => {
    const box = project();
    for (const flags of [[], ["--project"]]) box.rtk(["init", "--agent", "opencode", ...flags]);
    const more = ["rtk recall a > x", "(rtk recall a) > x", "rtk recall $(touch x)", "rtk recall a; touch x"];
    const { calls, requests } = await drive(box, ["npm test", "rtk recall abc123", ...more]);
    expect(JSON.stringify(requests.at(-1)).match(/compacted for you/g)).toHaveLength(1);
    expect(calls[0].result).toMatch(/rtk recall \w+\s+Exited with code 1$/);
    expect(calls.slice(1).map(outcomeOf)).toEqual(["ran", ...more.map(() => "asked")]);
    expect(box.rtk(["gain", "--format", "json"]).stdout).toContain('"commands": 1');
    expect(doctor(box)).toMatchObject({ errors: [], opencode: { lastFired: { route: "after" } } });

    const plugin = ".opencode/plugins/rtk.ts";
    box.write(plugin, box.read(plugin).replace(", setup }", " }"));
    box.write("opencode.json", JSON.stringify({ permission: { bash: { "rtk *": "ask" } } }));
    expect((await drive(box, ["rtk recall abc123"])).calls.map(outcomeOf)).toEqual(["asked"]);
    expect(doctor(box).errors).toEqual([expect.stringContaining(`failed to load ${box.path(plugin)}`)]);
  });
});
