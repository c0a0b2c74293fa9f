import { expect, test } from "vitest";
import { tryBinary } from "../../scripts/trial.mjs";
import { RTK, sandbox } from "../support/sandbox.ts";

test("the built binary passes the trial that the ahead-of-time build must pass", () => {
  expect(() => tryBinary(RTK)).not.toThrow();
});

test.each([
  ["hook", "its hook gave no answer"],
  ["run", "it did not run a program"],
  ["undo", "its undo did not restore"],
])("one that crashes in rtk %s fails it", (subcommand, fault) => {
  const box = sandbox();
  box.tool("broken", `[ "$1" = ${subcommand} ] && kill -KILL $$; exec "${RTK}" "$@"`);
  expect(() => tryBinary(`${box.bin}/broken`)).toThrow(fault);
});
