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
const FIRST = ["npm test", recallFirst];
const COMMANDS = ["npm test", "git log -1", "git push", "git status", "ls -l", "git status && git push", "git tag v1"];

function project({ install, settings }) {
  const box = failingProject();
  writeGeminiSettings(box, settings);
  box.write("~/.gemini/policies/mine.toml", POLICY);
  if (install) expect(box.rtk(["init", "--gemini"]).status).toBe(0);
  return box;
}

/** `script` began with `npm test` and a recall; `raw` is that first call without rtk. */
function expectCompacted({ calls: [run, recall], requests }, raw) {
  expect(run.result.length).toBeLessThan(raw.result.length / 2);
  for (const fact of FAILURE) expect(run.result).toContain(fact);
  expect(run.result).toMatch(/^<untrusted_context>\nOutput: [\s\S]*\nExit Code: 1\n[\s\S]*<\/untrusted_context>$/);
  expect([run, recall].map(outcomeOf)).toEqual(["ran", "ran"]);
  expect(recall.result).toContain("sums 17 items");
  expect(JSON.stringify(requests)).toContain("Shell output is compacted for you");
}

test("in the terminal a failing npm test is halved, recall needs no prompt, and permissions decide as without rtk", async () => {
  const { calls: baseline, screen } = await driveGemini(project({ install: false }), COMMANDS, { terminal: true });
  const script = await driveGemini(project({ install: true }), [...FIRST, ...COMMANDS], { terminal: true });
  expectCompacted(script, baseline[0]);
  expect(script.screen).toContain("6664");
  const linesAbove = (text, heading) => text.slice(0, text.indexOf(heading)).split("\n").length;
  expect(linesAbove(script.screen, "Shell rtk recall")).toBeLessThanOrEqual(linesAbove(screen, "Shell git log"));
  expect(baseline.slice(0, 4).map(outcomeOf)).toEqual(["ran", "asked", "denied", "ran"]);
  expect(script.calls.slice(FIRST.length).map(outcomeOf)).toEqual(baseline.map(outcomeOf));
});

test("headless the same holds, and an rtk typed by the model does not get round a deny rule", async () => {
  const baseline = (await driveGemini(project({ install: false }), COMMANDS, { mode: "yolo" })).calls;
  expectCompacted(await driveGemini(project({ install: true }), FIRST), baseline[0]);
  const typed = ["rtk git push", "rtk proxy git push"];
  const { calls } = await driveGemini(project({ install: true }), [...COMMANDS, ...typed], { mode: "yolo" });
  expect(baseline.slice(0, 4).map(outcomeOf)).toEqual(["ran", "denied", "denied", "ran"]);
  expect(calls.map(outcomeOf)).toEqual([...baseline.map(outcomeOf), "denied", "denied"]);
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
