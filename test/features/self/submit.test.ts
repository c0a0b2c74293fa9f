import { expect, test } from "vitest";
import { submit } from "../../../src/features/self/submit.ts";
import { withoutSpaces } from "../../../src/features/self/view.ts";

/** An agent on a clock of its own. `at` changes its view by the time and by the text in its box. */
async function play(at) {
  const keys = [];
  let [now, box] = [0, ""];
  const failure = await submit("/compact", "go on", {
    now: () => now,
    async sleep(milliseconds) {
      now += milliseconds;
    },
    look: () => ({ state: "ready", typed: withoutSpaces(box), conversation: "", ...at(now, box) }),
    type(text) {
      keys.push({ text, now });
      box = text === "\r" ? "" : box + text;
    },
  });
  return { failure, texts: keys.map(({ text }) => text), times: keys.map((key) => key.now), ended: now };
}
const ALL = ["/compact", "\r", "go on", "\r"];

test.each([{ state: "busy" }, { state: "question" }, { state: "hidden" }, { typed: "half" }])(
  "nothing is typed during %o",
  async (view) => {
    const { texts, times } = await play((now) => (now < 60_000 ? view : {}));
    expect(texts).toEqual(ALL);
    expect(times[0]).toBeGreaterThanOrEqual(61_000);
    expect(await play(() => view)).toMatchObject({ texts: [], failure: expect.stringContaining("not free") });
  },
);

test("the notice follows three still seconds", async () => {
  const { times } = await play((now) => ({ conversation: now > 2500 ? `${Math.min(now, 20_000)}` : "" }));
  expect(times[2]).toBe(23_000);
});

test("a screen that never rests gets its notice after five minutes, but not during a question", async () => {
  const { times } = await play((now) => (now > 2500 ? { conversation: `${now}` } : {}));
  expect(times[2] - times[1]).toBe(300_000);
  expect((await play((now) => (now > 2500 ? { state: "question" } : {}))).texts).toEqual(["/compact", "\r"]);
});

test.each([{ state: "question" }, { typed: "/compactandmore" }])("Enter is held back after %o", async (view) => {
  const { texts, failure } = await play((_, box) => (box ? view : {}));
  expect([texts, failure]).toEqual([["/compact"], expect.stringContaining("not sent")]);
});
