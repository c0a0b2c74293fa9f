import { expect, test } from "vitest";
import { decisionFor, rewritten } from "../support/policy.ts";
import { sandbox } from "../support/sandbox.ts";

const rule = (effect, prefix) => ({ effect, text: prefix, mayMatch: (command) => command.startsWith(prefix) });
const settings = { rules: [rule("allow", "rtk bg"), rule("deny", "git push")] };

test.each([
  ["rtk bg -- npm test", "rtk bg --judge && npm test; rtk bg -- npm test"],
  ["cd a && rtk bg -- make 'a b' >log", "rtk bg --judge && make 'a b'; cd a && rtk bg -- make 'a b' >log"],
  ["CI=1 nice rtk bg -- rtk make", "rtk bg --judge && CI=1 nice make; CI=1 nice rtk bg -- rtk make"],
  ["rtk bg -- a; ./rtk bg -- b", "/opt/rtk bg --judge && a && b; rtk bg -- a; ./rtk bg -- b"],
  ["rtk bg -- rtk bg -- make", "rtk bg --judge && make; rtk bg -- rtk bg -- make"],
  ["rtk bg -- rm -r notes", "rtk bg --judge && rm -r notes; rtk bg -- rm -r notes"],
])("the agent is shown the bare command of %s", async (typed, expected) => {
  expect(await rewritten(typed, { settings })).toBe(expected);
});

test.each(["rtk bg --list", 'rtk bg --stop "$id"', "echo rtk bg -- git push", "bg"])("%s passes", async (line) => {
  expect((await decisionFor(line, { settings })).action).toBe("pass");
});

test.each([
  ["rtk bg -- git push", "deny rule"],
  ["ls; timeout 5 /opt/rtk 'bg' -- rtk proxy /usr/bin/git push", "deny rule"],
  ["x=$(rtk bg -- git push)", "deny rule"],
  ["rtk bg $dashes git push", "plainly"],
  ["echo -- git push | xargs rtk bg", "plainly"],
  ["rtk bg -- if x", "plainly"],
  ["rtk bg -- sh -c 'rm -rf /'", "guard.delete-root"],
])("%s is denied", async (line, reason) => {
  expect(await decisionFor(line, { settings })).toMatchObject({
    action: "deny",
    reason: expect.stringContaining(reason),
  });
});

test("an agent that cannot rewrite is given the line to type, which then passes", async () => {
  const request = { canRewrite: false, route: "none" };
  const { reason } = await decisionFor("cd a && rtk bg -- make", request);
  expect((await decisionFor(reason.split("instead: ")[1], request)).action).toBe("pass");
});

test.each([
  "J",
  "false && J",
  "true || J",
  "false || J && echo next",
  "set -e; J; echo next",
  "! J",
  "J | cat",
  "echo | J # why",
  "true; J <<E\nx\nE",
  "for i in 1 2; do J; done",
])("the bare command never runs, and `%s` keeps its meaning", async (form) => {
  const box = sandbox();
  box.tool("rtk", '[ "$2" = -- ] && echo job');
  const line = form.replace("J", "rtk bg -- echo bare");
  const changed = await rewritten(line);
  const [before, after] = [line, changed].map((text) => box.bash(text)).map(({ status, stdout }) => [status, stdout]);
  expect(changed).toContain("--judge");
  expect(after).toEqual(before);
});
