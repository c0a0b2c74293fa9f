import { expect, onTestFinished, test } from "vitest";
import { isRunning, processAt, stopGroup } from "../../src/system/processes.ts";
import { sandbox } from "../support/sandbox.ts";

test.runIf(process.platform === "linux")("a later process with a recorded pid is not signalled", async () => {
  const child = sandbox().start("sleep", ["60"], { detached: true });
  onTestFinished(() => child.kill());
  const earlier = processAt(process.pid).id.replace(/^\d+/, child.pid);
  expect(await stopGroup(earlier)).toBe(false);
  expect([earlier, processAt(child.pid).id].map(isRunning)).toEqual([false, true]);
});
