import { expect, test } from "vitest";
import { DEFAULT_CONFIG } from "../../../src/config/config.ts";
import { toRule } from "../../../src/config/guard.ts";
import { exampleFailures } from "../../../src/policy/guard/rules.ts";
import { decisionFor } from "../../support/policy.ts";

const rule = (id, action, match, more = {}) => ({ ...toRule({ id, action, message: `About ${id}.`, match }), ...more });
const decideWith = (rules, line, request) =>
  decisionFor(line, {
    route: "none",
    config: { ...DEFAULT_CONFIG, guard: { ...DEFAULT_CONFIG.guard, rules } },
    ...request,
  });
const permission = (effect, prefix) => ({
  settings: { rules: [{ effect, text: prefix, mayMatch: (command) => command.startsWith(prefix) }] },
});

const FORCE = rule("force", "deny", ["git", "push"], { withAny: ["-f", "--force", "+*"], unless: ["--dry-run"] });
const PUSH = rule("push", "warn", ["git", "push"]);
const PNPM = rule("pnpm", "rewrite", ["npm", ["install", "i"]], { replace: ["pnpm", "add"] });

test.each([
  "git push -f",
  "git push origin main --force",
  "/usr/bin/git -C api --no-pager push -uf origin",
  "git push origin +main",
  "rtk git push -f",
  "cd api && sudo env A=1 bash -c 'git push -f'",
  'flag=-f; echo "$(git push $flag)"',
  "RTK_SAFE_COMMANDS=0 git push -f",
])("a deny rule matches %s, and beats a warning", async (line) => {
  const reason = "rtk denied this command (user.force). About force.";
  expect(await decideWith([PUSH, FORCE], line)).toMatchObject({ action: "deny", reason });
});

test.each([
  "git push",
  "git push --force-with-lease",
  "git push -f --dry-run",
  "git commit -m push -f",
  "echo git push -f",
  "git commit -m 'git push -f' # git push -f",
  "cat <<END\ngit push -f\nEND",
])("it does not match %s", async (line) => {
  expect(await decideWith([FORCE], line)).toEqual(await decideWith([], line));
});

test("a rule may name a launcher, and outlives the switch for the built-ins", async () => {
  const decision = await decideWith([rule("root", "deny", ["sudo"])], "sudo ls", { env: { RTK_SAFE_COMMANDS: "0" } });
  expect(decision.action).toBe("deny");
});

test.each(["uv run pytest", "python -m pytest", "docker compose exec api pytest", "ssh ci 'cd api && pytest'"])(
  "only a question, or a rule that says so, sees through %s",
  async (line) => {
    const actionOf = async (...args) => (await decideWith([rule("tests", ...args)], line, { canAsk: true })).action;
    expect(await actionOf("deny", ["pytest"])).toBe("pass");
    expect(await actionOf("deny", ["pytest"], { seeThrough: true })).toBe("deny");
    expect(await actionOf("ask", ["pytest"])).toBe("ask");
  },
);

test("a line too deep to inspect is denied if it holds a denied command's words", async () => {
  expect((await decideWith([FORCE], `${"eval ".repeat(200)}git push -f`)).reason).toContain("guard.uninspectable");
  expect((await decideWith([FORCE], `${"eval ".repeat(200)}git log`)).action).toBe("pass");
});

test("a question leaves no rtk before a command, keeps a warning, and yields to a denial", async () => {
  const rules = [rule("push", "ask", ["git", "push"]), rule("tag", "warn", ["git", "tag"]), FORCE];
  const decide = (line) => decideWith(rules, line, { route: "rewrite", canAsk: true });
  const asked = { action: "ask", reason: "rtk (user.push): About push." };
  expect(await decide("git status && git push")).toEqual({ ...asked, rulings: expect.anything() });
  expect(await decide("rtk git push")).toMatchObject({ ...asked, command: "git push" });
  expect(await decide("git tag a; git push")).toMatchObject({ ...asked, notice: "rtk (user.tag): About tag." });
  expect((await decide("git push; git push -f")).action).toBe("deny");
});

test("a warning is given once and changes nothing else", async () => {
  const line = "git push a; git push b; git status";
  const { notice, action, command } = await decideWith([PUSH], line, { route: "rewrite" });
  expect(notice).toBe("rtk (user.push): About push.");
  expect(await decideWith([], line, { route: "rewrite" })).toMatchObject({ action, command });
});

test.each([
  ["npm install 'a b' > log", "pnpm add 'a b' > log"],
  ["echo é😀 && A=1 sudo npm i x; npm test; npm i y", "echo é😀 && A=1 sudo pnpm add x; npm test; pnpm add y"],
  ["for p in a b; do npm i $p; done", "for p in a b; do pnpm add $p; done"],
  ['echo "$(npm i x)"', 'echo "$(pnpm add x)"'],
])("a rewrite turns %s into %s, once", async (line, command) => {
  expect(await decideWith([PNPM], line)).toMatchObject({ command, notice: expect.stringContaining(command) });
  expect((await decideWith([PNPM], command)).action).toBe("pass");
});

test("a replacement may match its own rule or another, and stays text", async () => {
  const careful = rule("careful", "rewrite", ["pnpm"], { replace: ["pnpm", "--dir", "$(a b)"] });
  const { command } = await decideWith([careful, PNPM], "npm i x");
  expect(command).toBe("pnpm --dir '$(a b)' add x");
  expect((await decideWith([careful, PNPM], command)).action).toBe("pass");
});

test.each([
  ["inside a string", [PNPM], "bash -c 'npm i x'", {}],
  ["with words apart", [PNPM], "npm --prefix a i x", {}],
  [
    "for rules that undo each other",
    [PNPM, rule("npm", "rewrite", ["pnpm", "add"], { replace: ["npm", "i"] })],
    "npm i",
    {},
  ],
  ["under a deny rule", [PNPM], "npm i x", permission("deny", "npm i")],
  ["under an ask rule, behind rtk", [PNPM], "sudo rtk npm i x", permission("ask", "npm i")],
  ["for an agent that cannot rewrite", [PNPM], "npm i x", { canRewrite: false }],
])("a rewrite only warns %s", async (_, rules, line, request) => {
  expect(await decideWith(rules, line, request)).toMatchObject({
    action: "pass",
    notice: "rtk (user.pnpm): About pnpm.",
  });
});

test("a rewrite's result is guarded too, and a denied line is not rescued by one", async () => {
  const wipe = rule("wipe", "rewrite", ["wipe"], { replace: ["rm", "-rf"] });
  expect((await decideWith([wipe], "wipe /")).reason).toContain("guard.delete-root");
  expect((await decideWith([PNPM, rule("npm", "deny", ["npm"])], "npm i")).action).toBe("deny");
});

test("a rule's examples are run", () => {
  expect(exampleFailures({ ...FORCE, examples: ["git push -f"], counterExamples: ["git push"] })).toEqual([]);
  expect(exampleFailures({ ...FORCE, examples: ["git push"], counterExamples: ["git push -f"] })).toEqual([
    "does not match its example: git push",
    "matches its counter-example: git push -f",
  ]);
  expect(exampleFailures({ ...PNPM, examples: ["npm i", "npm -g i"] })).toEqual([
    "cannot rewrite its example: npm -g i",
  ]);
});
