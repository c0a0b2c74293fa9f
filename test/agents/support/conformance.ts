import { expect, test } from "vitest";
import { AGENTS } from "../../../protocols/agents.ts";
import { stepsOf } from "../../support/backups.ts";
import { FAILURE, recallFirst } from "./project.ts";
import { outcomeOf } from "./scripted-model.ts";

export const DENY_AND_WARN = `
[[guard.rules]]
id = "no-touch"
action = "deny"
match = ["touch"]
message = "Use the editor to make files."

[[guard.rules]]
id = "slow"
action = "warn"
match = ["npm", "test"]
message = "Prefer a single test file."
`;
const JUDGED = ["git log -1", "git push", "git status", "git status && git push", "rm private.txt", "rm -f absent"];
const USUAL = ["asked", "denied", "ran", "denied", "denied"];
const TYPED = ["rtk git push", "rtk proxy git push"];
const SESSION_ID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|ses_\w{26}/;

/**
 * What every real agent must show, in three sessions. `project` gives a failing project with the user's permission
 * rules, and `baseline` is what they make of the first commands in JUDGED without rtk. `write` gives a call
 * of its write tool that creates a file.
 */
export function testRealAgent(
  agent,
  { project, drive, baseline: expected = USUAL, recall = "ran", warns = true, write },
) {
  test("compaction, recall, the guard, undo, the user's permissions, and a resumed session", async () => {
    const { route, headless, transcripts } = (await AGENTS.get(agent).protocol()).capabilities;
    const box = project();
    box.write("~/.config/rtk/config.toml", DENY_AND_WARN);
    expect(box.rtk(["init", "--agent", agent]).status).toBe(0);
    const source = box.read("cart.test.js");
    let deleted = false;
    const undoStep = () => {
      deleted = !box.exists("cart.test.js");
      return "rtk undo";
    };
    const writes = write ? [write(box.path("written.txt"))] : [];
    const first = [route === "none" ? "rtk npm test" : "npm test", recallFirst, "touch made.txt"];
    const [without, { calls, requests }] = await Promise.all([
      drive(project(), ["npm test", ...JUDGED]),
      drive(box, [...first, ...TYPED, ...JUDGED, "rm cart.test.js", undoStep, ...writes]),
    ]);
    const [raw, ...baseline] = without.calls;
    const [run, recalled, guarded, ...rest] = calls;

    expect(baseline.slice(0, expected.length).map(outcomeOf)).toEqual(expected);
    expect(run.result.length).toBeLessThan(raw.result.length / 2);
    for (const fact of FAILURE) expect(run.result).toContain(fact);
    expect([outcomeOf(recalled), recalled.result]).toEqual([recall, expect.stringContaining("sums 17 items")]);
    expect(JSON.stringify(requests)).toContain("that command prints the raw text");

    expect(guarded.result).toContain("rtk denied this command (user.no-touch). Use the editor");
    expect(box.exists("made.txt")).toBe(false);
    expect(JSON.stringify(requests).includes("Prefer a single test file.")).toBe(warns);

    expect(rest.splice(0, TYPED.length).map((call) => call.refused)).toEqual([true, true]);
    expect(rest.splice(0, JUDGED.length).map(outcomeOf)).toEqual(baseline.map(outcomeOf));
    expect([deleted, box.read("cart.test.js")]).toEqual([true, source]);
    // From inside a sandbox, the undo goes to another store than the step of its call.
    expect(stepsOf(box).filter(({ command }) => command !== "rtk undo")).toMatchObject([
      ...writes.map(() => ({ kind: "write", doubt: null, summary: "created 1 file (written.txt)" })),
      { kind: "undo" },
      { command: "rm cart.test.js", doubt: null, promptText: "go" },
      ...(outcomeOf(baseline[4]) === "ran" ? [{ command: "rm private.txt" }] : []),
    ]);

    const { folder, glob } = transcripts({ ...box.env, ...homesIn(box) });
    const found = box.bash(
      `cd ${folder} && find . -path './${glob.replace("**/", "*")}*' -print -exec cat {} +`,
    ).stdout;
    const resumed = await drive(box, [], { turn: headless.resume(SESSION_ID.exec(found)[0], "--and again") });
    expect(JSON.stringify(resumed.requests)).toMatch(/made\.txt.*--and again/);
  });
}

/** The protocols take the home folder from this process, so the agents' own variables lead them to the sandbox. */
const homesIn = (box) => ({
  CODEX_HOME: box.path("~/.codex"),
  COPILOT_HOME: box.path("~/.copilot"),
  QWEN_HOME: box.path("~/.qwen"),
  XDG_DATA_HOME: box.path("~/.local/share"),
});
