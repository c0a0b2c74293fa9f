import fs from "node:fs";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { OutputStream, READ_BYTES } from "../../src/run/output-stream.ts";
import { memoryArchive, planFor, RECALL_LINE } from "../support/compact.ts";
import { sandbox } from "../support/sandbox.ts";

// The test owns the clock and the pipe, so that the machine's load has no say.
const pipe = vi.hoisted(() => ({ hasUnread: false }));
vi.mock("../../src/run/libc.ts", () => ({ READABLE: 1, WRITABLE: 4, poll: () => [pipe.hasUnread] }));
// Test files share their modules, so the mock must neither miss a loaded one nor outlive this file.
vi.hoisted(() => vi.resetModules());
afterAll(() => vi.resetModules());

const DOCUMENT = JSON.stringify(Array.from({ length: 10_000 }, (_, id) => ({ id, state: id === 700 ? "held" : "ok" })));

/** What is shown of the document when `gapMs` pass after each read. */
async function download(gapMs, hasUnread) {
  const box = sandbox();
  box.write("body", DOCUMENT);
  const [source, target] = [fs.openSync(box.path("body"), "r"), fs.openSync(box.path("shown"), "w")];
  const stream = new OutputStream(source, target, await planFor("curl -s localhost"), memoryArchive());
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  pipe.hasUnread = hasUnread;
  while (stream.read() > 0) {
    now += gapMs;
    stream.tick();
  }
  stream.end(0);
  fs.closeSync(target);
  return box.read("shown");
}

test.each([
  ["it arrives slowly", 600, false],
  ["rtk is held up while more waits in the pipe", 2000, true],
])("a download is one document when %s", async (_, gapMs, hasUnread) => {
  expect(DOCUMENT.length).toBeGreaterThan(3 * READ_BYTES);
  const shown = await download(gapMs, hasUnread);
  expect(shown.slice(0, 1000)).toContain('{"id":700,"state":"held"}');
  expect(shown).toMatch(RECALL_LINE);
});

test("a download that falls silent is shown as it comes", async () => {
  expect((await download(2000, false)) === DOCUMENT).toBe(true);
});
