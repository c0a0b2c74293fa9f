import { expect, test } from "vitest";
import { MAX_LAUNCHERS } from "../../src/command/launchers.ts";
import { readLine } from "../../src/command/read.ts";

const read = (text) => readLine(text, "/p", { HOME: "/h" });

test.each([
  "sudo -u me rm x",
  "env -i A=1 nice -n 3 rm x",
  "flock -w 3 lock rm x",
  "stdbuf -oL ionice -c3 setsid -w rm x",
  "timeout -s KILL 5 /bin/rm x",
  "uv run --with a rm x",
  "pnpm -w exec rm x",
  "npx -y rm@2 x",
  "python3.12 -W ignore -m rm x",
  "flock lock -c 'rm x'",
  "env -S 'rm x'",
  "bash +o posix -ec 'rm x'",
  "echo x | xargs -n 1 rm",
  "rtk proxy rm x",
])("%s runs rm here", (text) => {
  expect(read(text).invocations.at(-1)).toMatchObject({ program: "rm", args: ["x"], cwd: "/p", remote: false });
});

test.each([
  "docker exec -it -u app web rm x",
  "docker compose -f a.yml run --rm web sh -c 'rm x'",
  "kubectl -n a exec pod -c b -- rm x",
  "ssh -p 22 host -t 'rm x'",
])("%s runs rm elsewhere", (text) => {
  expect(read(text).invocations.at(-1)).toMatchObject({ program: "rm", args: ["x"], remote: true });
});

test.each(["command -v rm", "npm run rm", "docker rm x", "python rm.py", "f() { rm x; }"])("%s runs no rm", (text) => {
  expect(read(text).invocations.map(({ program }) => program)).not.toContain("rm");
});

test("a command is listed once, however often or seldom it runs", () => {
  const { commands } = read('f() { a; }; for x in 1 2; do b $x; done; : "${HOME:-$(c)}"');
  expect(commands.map(({ words, invocations }) => `${words[0].text}${invocations.length}`).join(" ")).toBe(
    "a0 b2 c0 :1",
  );
});

test("what stands before a syntax error, or looks like PowerShell, is still listed", () => {
  expect(read("rm x\nif then")).toMatchObject({
    problem: "syntax",
    invocations: expect.arrayContaining([expect.objectContaining({ program: "rm" })]),
  });
  expect(read("rm x; get-thing")).toMatchObject({ problem: "powershell", invocations: [{ program: "rm" }, {}] });
});

test("a chain of launchers is followed only so far", () => {
  expect(read(`${"npx ".repeat(MAX_LAUNCHERS - 1)}jest`).invocations[0].program).toBe("jest");
  expect(read(`${"npx ".repeat(45_000)}jest`).problem).toBe("too-deep");
});

test("so are heredocs that are open at once", () => {
  expect(read("cat <<E\nx\nE\n".repeat(3000)).problem).toBeUndefined();
  expect(read(`cat ${"<<E ".repeat(3000)}`).problem).toBe("too-deep");
});
