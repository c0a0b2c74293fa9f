import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { RTK, sandbox } from "../../support/sandbox.ts";
import { inboxIn, startHost } from "./support.ts";

const notesIn = (text) => text?.match(/note \w+/g) ?? [];

test("the commands say how to turn the feature on, also where it is on for another project", () => {
  const box = sandbox();
  box.rtk(["init", "--project", "--with", "inbox"]);
  for (const args of [
    ["send", "hello"],
    ["bg", "--", "true"],
    ["bg", "--list"],
  ]) {
    expect(box.rtk(args, { cwd: box.tmp })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("rtk init --with inbox"),
    });
  }
  expect(box.rtk(["send", "hello"]).status).toBe(0);
});

test.each(["claude", "gemini"])("%s is told of rtk bg, and gets messages once and in order", async (agent) => {
  const box = inboxIn();
  const host = await startHost(box, "one", { agent });
  expect(host.started.hookSpecificOutput.additionalContext).toContain("rtk bg -- CMD");
  expect(await host.endTurn()).toBeUndefined();
  box.rtk(["send", "note 1: 'é' $(x) <b>"]);
  box.rtk(["send", "-"], { input: "\uFEFFnote 2\n" });
  expect(await host.endTurn()).toMatch(/\nnote 1: 'é' \$\(x\) <b>\n[\s\S]*\nnote 2$/);
  expect(await host.endTurn({ stop_hook_active: true })).toBeUndefined();
  expect(await host.endTurn()).toBeUndefined();
  expect(box.bash("find ~/.local/share/rtk/inbox-v1 -perm /077").stdout).toBe("");
});

test("an empty, overlong or misaddressed message is refused", () => {
  const box = inboxIn();
  expect(box.rtk(["send", " "]).stderr).toContain("empty");
  expect(box.bash("yes | rtk send -").stdout).toContain("at most 6000");
  expect(box.rtk(["send", "--to", "nobody", "hello"]).stderr).toContain("names no conversation");
  expect(box.rtk(["send", "--list"]).stdout).toContain("0 waiting");
});

test("with parallel senders and two conversations draining, each message arrives once", async () => {
  const box = inboxIn();
  const hosts = [await startHost(box, "one"), await startHost(box, "two")];
  const sent = Array.from({ length: 16 }, (_, index) => `note ${index}`);
  const sending = Promise.all(sent.map((text) => once(box.start(RTK, ["send", text]), "exit")));
  const drainAll = async () => (await Promise.all(hosts.map((host) => host.endTurn()))).flatMap(notesIn);
  const received = [...(await drainAll()), ...(await drainAll())];
  expect((await sending).map(([status]) => status)).toEqual(sent.map(() => 0));
  expect([...received, ...(await drainAll())].sort()).toEqual(sent.sort());
});

test("a message stays in its project, from any subfolder, and --to picks the conversation", async () => {
  const box = inboxIn();
  box.write("src/file", "");
  const [first, second] = [await startHost(box, "first"), await startHost(box, "second")];
  const elsewhere = await startHost(box, "elsewhere", { cwd: box.tmp });
  box.rtk(["send", "--to", "sec", "note second"]);
  box.rtk(["send", "note any"], { cwd: box.path("src") });
  expect(box.rtk(["send", "--list"]).stdout).toContain("second  claude  running  1 waiting");
  expect(await elsewhere.endTurn()).toBeUndefined();
  expect(notesIn(await first.endTurn({ cwd: box.tmp }))).toEqual(["note any"]);
  expect(notesIn(await second.endTurn())).toEqual(["note second"]);
});

test.each([
  ["before it recorded the message, which comes again", false, ["note 1", "note 2"]],
  ["after it recorded the message, which does not", true, ["note 2"]],
])("the agent crashes %s", async (_, recorded, expected) => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  box.rtk(["send", "note 1"]);
  const text = await host.endTurn();
  fs.writeFileSync(host.transcript, JSON.stringify(recorded ? text : "earlier turns"));
  await host.end();
  box.rtk(["send", "note 2"]);
  expect(notesIn(await (await startHost(box, "one")).endTurn())).toEqual(expected);
});

test("a model that answers every message with another is stopped, and nothing is lost", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  const rounds = [];
  for (let round = 0; round < 6; round++) {
    await host.run(`rtk send 'note ${round}'`);
    rounds.push(await host.endTurn({ stop_hook_active: round > 0 }));
  }
  expect(rounds.map(notesIn)).toEqual([["note 0"], ["note 1"], ["note 2"], ["note 3"], ["note 4"], []]);
  // It is not taken for the user's word either.
  expect(await host.endTurn()).toMatch(/conversation \(rtk send\):\n<outside-text-\w+>\nnote 5/);
});

test("more than one answer can hold comes in rounds", async () => {
  const box = inboxIn();
  const host = await startHost(box, "one");
  for (const name of ["a", "b", "c"]) box.rtk(["send", `note ${name} ${"x".repeat(4000)}`]);
  expect([notesIn(await host.endTurn()), notesIn(await host.endTurn())]).toEqual([["note a", "note b"], ["note c"]]);
});
