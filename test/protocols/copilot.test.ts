import { expect, test } from "vitest";
import { recorded } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

const NOISE = "Downloading the index\n".repeat(200);

test("arguments sent as JSON text, as older versions do, are all echoed", () => {
  const box = sandbox();
  const toolArgs = JSON.stringify({ command: "rtk git status", description: "Status" });
  expect(box.hook("copilot", { ...recorded(box, "copilot.preToolUse"), toolArgs })).toEqual({
    modifiedArgs: { command: "git status", description: "Status" },
  });
});

test.each([
  [`${NOISE}<shellId: 3 completed with exit code 0>`, true],
  [`${NOISE}<command with shellId: 3 is still running after 30 seconds>`, false],
  [`Output too large to read at once (25.8 KB).\n${NOISE}<shellId: 3 completed with exit code 0>`, false],
])("only a whole, finished output is compacted (%#)", (textResultForLlm, expected) => {
  const box = sandbox();
  const call = { toolArgs: { command: "npm test" }, toolResult: { resultType: "success", textResultForLlm } };
  expect(box.hook("copilot", { ...recorded(box, "copilot.postToolUse"), ...call }) !== undefined).toBe(expected);
});
