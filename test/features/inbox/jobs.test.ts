import { expect, test } from "vitest";
import { NOISY, NOISY_OUTPUT } from "../../support/hooks.ts";
import { inboxIn, processesOf, startHost, until } from "./support.ts";

const LINUX = process.platform === "linux";
const recalled = (box, text) => box.bash(/rtk recall \w+/.exec(text)[0]).stdout;

test("a job returns at once, and its status and compact output reach the conversation that started it", async () => {
  const box = inboxIn();
  box.tool("check", `while [ ! -e go ]; do sleep 0.1; done; ${NOISY}; echo "broken: $1" >&2; exit 3`);
  const [owner, other] = [await startHost(box, "owner"), await startHost(box, "other")];
  // The job holds none of the caller's descriptors, or this would wait for it.
  expect(await owner.run("rtk bg -- check '--list $x' 9>&1")).toContain("Job 1 started");
  expect(box.rtk(["bg", "--list"]).stdout).toMatch(/^1 {2}check .* running/);
  box.write("go", "");
  await until(() => expect(box.rtk(["bg", "--list"]).stdout).toContain("exit status 3"));

  expect(await other.endTurn()).toBeUndefined();
  const text = await owner.endTurn();
  expect(text).toMatch(/Job 1 \(check .*\) ended with exit status 3\n[\s\S]*broken: --list \$x/);
  expect(text.length).toBeLessThan(NOISY_OUTPUT.length / 2);
  expect(await owner.endTurn()).toBeUndefined();
});

test("a long output keeps both ends, and the rest can be recalled", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  const lines = Array.from({ length: 3000 }, (_, index) => `line ${index}\n`).join("");
  box.write("long.txt", lines);
  await host.run("rtk bg -- cat long.txt");
  const text = await host.nextMessage();
  expect(text).toMatch(/\nline 0\n[\s\S]*bytes left out[\s\S]*\nline 2999\n/);
  expect(text.length).toBeLessThan(6500);
  expect(recalled(box, text)).toBe(lines);
});

test("a missing program is reported, and no other spelling starts a job", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  for (const args of [
    ["bg", "touch", "x"],
    ["-v", "bg", "--", "touch", "x"],
    ["bg", "--"],
    ["inbox-worker", "job 1"],
  ]) {
    expect(box.rtk(args).status).toBe(1);
  }
  await host.run("rtk bg -- no-such-program");
  expect(await host.nextMessage()).toMatch(/Job 1 .* 127\n.*\nno-such-program: command not found/);
});

test.runIf(LINUX)("--stop ends a job's whole group, and only another's stop is reported", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  box.tool("stubborn", `(trap '' TERM; touch ready$1; exec sleep 301) & wait`);
  await host.run("rtk bg -- stubborn 1; rtk bg -- stubborn 2");
  await until(() => expect(box.exists("ready1") && box.exists("ready2")).toBe(true));
  expect(await host.run("rtk bg --stop 1")).toBe("Job 1 stopped.\n");
  box.rtk(["bg", "--stop", "2"]);
  await until(() => expect(processesOf(box).join()).not.toMatch(/sleep|worker|cat/));
  expect((await host.endTurn()).match(/Job.*/g)).toEqual(["Job 2 (stubborn 2) was stopped"]);
  expect(box.rtk(["bg", "--stop", "2"]).stdout).toContain("already ended");
  expect(box.rtk(["bg", "--stop", "9"]).stderr).toContain("no job 9");
});

test("a job whose worker was killed is reported once", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  await host.run(`rtk bg -- sh -c 'kill -9 $PPID'`);
  expect(await host.nextMessage()).toContain("was killed, and left no exit status");
  expect(await host.endTurn()).toBeUndefined();
});

test.runIf(LINUX).each([
  ["--stop", ["bg", "--stop", "1"], "Job 1 stopped."],
  ["an uninstall", ["uninstall"], "stopped the inbox's job 1"],
])("a job that outlives its worker counts as running, until %s ends it", async (_, args, said) => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  await host.run(`rtk bg -- sh -c 'trap "" TERM; kill -9 $PPID; exec sleep 302'`);
  await until(() => expect(box.rtk(["bg", "--list"]).stdout).toMatch(/running for .* its worker was killed/));
  expect(box.rtk(["send", "--list"]).stdout).toContain("running  0 waiting");
  expect(box.rtk(args).stdout).toContain(said);
  expect(processesOf(box)).toEqual([expect.stringContaining("host.cjs")]);
});

test("a job gets its credentials, which are neither stored nor shown", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  box.tool("deploy", `[ "$2" = hunter2hunter2 ]`);
  await host.run("rtk bg -- deploy --token hunter2hunter2");
  expect(await host.nextMessage()).toContain("Job 1 (deploy --token ***) ended with exit status 0");
  expect(box.run("grep", ["-rl", "hunter2", box.home]).stdout).toBe("");
});

test("a destructive job is backed up first, and the user's guard rules hold without the hook", async () => {
  const box = inboxIn(undefined, {
    config: `[[guard.rules]]\nid = "no-touch"\nmatch = ["touch"]\naction = "deny"\nmessage = "Not here."\n`,
  });
  expect(box.rtk(["bg", "--", "touch", "x"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Not here."),
  });
  box.write("notes/a.txt", "keep me");
  box.rtk(["bg", "--", "rm", "-r", "notes"]);
  await until(() => expect(box.exists("notes")).toBe(false));
  box.rtk(["undo"]);
  expect([box.read("notes/a.txt"), box.exists("x")]).toEqual(["keep me", false]);
});

test.runIf(LINUX)("an uninstall ends the jobs of the agent that it removes, and no others", async () => {
  const box = inboxIn();
  const hosts = [await startHost(box, "one"), await startHost(box, "two", { agent: "gemini" })];
  for (const [index, host] of hosts.entries()) await host.run(`rtk bg -- sleep 30${index}`);
  const sleeping = () => processesOf(box).filter((line) => line.startsWith("sleep"));
  await until(() => expect(sleeping()).toHaveLength(2));
  expect(box.rtk(["init", "--claude", "--uninstall"]).stdout).toContain("stopped the inbox's job 1");
  expect(sleeping()).toEqual(["sleep 301"]);
  box.rtk(["init", "--uninstall"]);
  expect(processesOf(box).filter((line) => !line.includes("host.cjs"))).toEqual([]);
});
