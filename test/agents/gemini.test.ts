import { expect, test } from "vitest";
import { driveGemini, writeGeminiSettings } from "./support/gemini.ts";
import { FAILURE, failingProject, recallFirst } from "./support/project.ts";
import { outcomeOf } from "./support/scripted-model.ts";

const POLICY = Object.entries({ "npm test": "allow", "git log": "ask_user", "git push": "deny" })
  .map(
    ([prefix, decision]) =>
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = 100\n`,
  )
  .join("\n");
const COMMANDS = ["npm test", "git log -1", "git push", "git status", "ls -l", "git status && git push", "git tag v1"];

function project({ install, settings }) {
  const box = failingProject();
  writeGeminiSettings(box, settings);
  box.write("~/.gemini/policies/mine.toml", POLICY);
  if (install) expect(box.rtk(["init", "--gemini"]).status).toBe(0);
  return box;
}

test.each([false, true])(
  "a failing npm test is halved with its failure intact, and recall needs no prompt (terminal: %s)",
  async (terminal) => {
    const [raw] = (await driveGemini(project({ install: false }), ["npm test"], { terminal })).calls;
    const { calls, requests, screen } = await driveGemini(project({ install: true }), ["npm test", recallFirst], {
      terminal,
    });
    const [run, recall] = calls;

    expect(run.result.length).toBeLessThan(raw.result.length / 2);
    for (const fact of FAILURE) expect(run.result).toContain(fact);
    expect(run.result).toMatch(/^<untrusted_context>\nOutput: [\s\S]*\nExit Code: 1\n[\s\S]*<\/untrusted_context>$/);
    expect(calls.map(outcomeOf)).toEqual(["ran", "ran"]);
    expect(recall.result).toContain("sums 17 items");
    expect(JSON.stringify(requests)).toContain("Shell output is compacted for you");
    if (terminal) expect(screen).toContain("6664");
  },
);

test.each([
  { terminal: true, mode: "default", expected: ["ran", "asked", "denied", "ran"] },
  { terminal: false, mode: "yolo", expected: ["ran", "denied", "denied", "ran"] },
])("permissions decide as without rtk in $mode mode", async ({ expected, ...options }) => {
  const outcomes = async (install) => (await driveGemini(project({ install }), COMMANDS, options)).calls.map(outcomeOf);
  const baseline = await outcomes(false);
  expect(baseline.slice(0, 4)).toEqual(expected);
  expect(await outcomes(true)).toEqual(baseline);
});

test("an rtk typed by the model does not get round a deny rule", async () => {
  const { calls } = await driveGemini(project({ install: true }), ["rtk git push", "rtk proxy git push"], {
    mode: "yolo",
  });
  expect(calls.map(outcomeOf)).toEqual(["denied", "denied"]);
});

test("without read_file the after route stands down", async () => {
  const box = project({ install: true, settings: { tools: { core: ["run_shell_command"] } } });
  const { calls } = await driveGemini(box, ["npm test"], { mode: "yolo" });
  expect(calls[0].result).toContain("sums 17 items");
});

test("the hand-written entry alone rewrites", async () => {
  const box = failingProject();
  const hooks = [{ type: "command", command: "rtk hook gemini" }];
  writeGeminiSettings(box, { hooks: { BeforeTool: [{ matcher: "run_shell_command", hooks }] } });
  const { calls } = await driveGemini(box, ["npm test"], { mode: "yolo" });
  expect(calls[0].result).toMatch(/6664[\s\S]*rtk recall/);
});
