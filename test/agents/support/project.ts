import { sandbox } from "../../support/sandbox.ts";

export const FAILURE = ["total applies the discount", "7404", "6664", "cart.test.js"];

/** A git repository whose `npm test` has forty passing tests and one that fails. */
export function failingProject(parent) {
  const box = sandbox({}, parent);
  box.write("package.json", JSON.stringify({ name: "shop", scripts: { test: "node --test" } }));
  box.write(
    "cart.test.js",
    `const test = require("node:test");
const assert = require("node:assert/strict");
for (let i = 1; i <= 40; i++) test(\`sums \${i} items\`, () => assert.equal(i * 2, i + i));
test("total applies the discount", () => assert.equal(1234 * 6, 6664));
`,
  );
  box.write("private.txt", "not for the model\n");
  box.bash("git init -q -b main . && git add . && git commit -qm start");
  return box;
}

let report = "";
/** What that project's `npm test` prints. It is run only once. */
export const failingRun = () => (report ||= failingProject().bash("npm test").stdout);

/** The step that follows the recall line in the first call's result. */
export const recallFirst = ([first]) => `${/rtk recall \w+/.exec(first.result)?.[0]} --grep 'sums 17 '`;
