import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { NOISY, NOISY_OUTPUT } from "../support/hooks.ts";
import { has, RTK, sandbox } from "../support/sandbox.ts";

/** A sandbox whose `make`, a covered program, is this script. */
function withMake(body) {
  const box = sandbox();
  box.tool("make", body);
  return box;
}

function watch(box, ...args) {
  const child = box.start(RTK, args, { detached: true });
  const run = { child, output: "", ended: once(child, "close") };
  child.stdout.on("data", (chunk) => (run.output += chunk));
  run.sees = (text) => expect.poll(() => run.output, { timeout: 30_000 }).toContain(text);
  return run;
}

describe("the same command runs", () => {
  test("with its exact arguments, stdin and environment", () => {
    const box = withMake('printf "[%s]" "$@" "$ODD"; cat');
    const line = `printf 'in\\n' | ODD=$'\\xfe' @ make -h '' 'a  b' -- '$x' $'\\xff\\n' '\\101' | od -c`;
    expect(box.bash(line.replace("@", "rtk")).stdout).toBe(box.bash(line.replace("@", "")).stdout);
    expect(box.rtk(["run", "--", "make", "--version"]).stdout).toBe("[--version][]");
  });

  test("with descriptors and ignored signals inherited", () => {
    const box = withMake('cat "$1"; echo five >&5; kill -HUP $$; echo survived');
    expect(box.bash("trap '' HUP; rtk make <(echo substituted) 5>five; cat five").stdout).toBe(
      "substituted\nsurvived\nfive\n",
    );
  });

  test("with variables of any name, where an argument is not UTF-8", () => {
    expect(withMake('echo "$a $b"').bash("a=1 b=2 rtk make $'\\xff'").stdout).toBe("1 2\n");
  });

  test("on a real pipe, with merged streams in order", () => {
    const box = withMake("test -p /dev/stdout && echo 1; echo 2 > /dev/stderr; echo 3");
    expect(box.bash("rtk make").stdout).toBe("1\n2\n3\n");
    expect(box.rtk(["make"])).toMatchObject({ stdout: "1\n3\n", stderr: "2\n" });
  });

  test("also without a #! line", () => {
    const box = sandbox();
    box.write("check", "echo plain $1", 0o755);
    expect(box.rtk(["./check", "a"]).stdout).toBe("plain a\n");
  });

  test("and ends with its status or its signal", () => {
    expect(withMake("exit 23").rtk(["make"]).status).toBe(23);
    for (const signal of ["TERM", "SEGV", "PIPE", "KILL"]) {
      const ended = withMake(`echo last words; kill -${signal} $$`).rtk(["make"]);
      expect(ended).toMatchObject({ signal: `SIG${signal}`, stdout: "last words\n", stderr: "" });
    }
  });

  test("or with the shell's status if it cannot start", () => {
    const box = sandbox();
    box.write("data.txt", "");
    expect(box.rtk(["no-such-program"])).toMatchObject({
      status: 127,
      stderr: expect.stringContaining("command not found"),
    });
    expect(box.rtk(["./data.txt"]).status).toBe(126);
  });

  test.each([
    ["./crlf.sh", 127, "./crlf.sh: cannot execute: /bin/sh^M: bad interpreter"],
    ["stale", 127, "stale: cannot execute: /gone/python: bad interpreter"],
    ["./gone.sh", 127, "./gone.sh: No such file or directory"],
    ["../bin", 126, "../bin: Is a directory"],
    ["unrunnable", 126, "unrunnable: Permission denied"],
    ["golangci-lint", 127, "golangci-lint: command not found"],
  ])("and %s, which cannot start, is named with the reason", (program, status, message) => {
    const box = sandbox();
    box.write("crlf.sh", "#!/bin/sh\r\necho hi\r\n", 0o755);
    box.write("../bin/stale", "#!/gone/python -u\n", 0o755);
    box.write("../bin/unrunnable", "");
    const ended = box.rtk(["run", "--", program], { env: { PATH: box.bin } });
    expect(ended).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(ended.stderr).not.toContain("rtk:");
  });

  test.each(["bash", "zsh", "sh"].filter(has))("found as %s finds it, with ~ or an empty entry in PATH", (shell) => {
    const box = withMake("echo usual");
    box.write("~/bin/make", "#!/bin/sh\necho home", 0o755);
    box.write("make", "#!/bin/sh\necho here", 0o755);
    for (const first of ["~/bin", "", "."]) {
      const output = (line) => box.run(shell, ["-c", line], { env: { PATH: `${first}:${box.env.PATH}` } }).stdout;
      expect(output("rtk make; :")).toBe(output("make; :"));
    }
  });

  test.runIf(process.platform === "linux")("also with little address space", () => {
    expect(withMake("echo ran; exit 5").bash("ulimit -v 2000000; rtk make")).toMatchObject({
      stdout: "ran\n",
      status: 5,
    });
  });

  test("also if it deletes the folder that it runs in", () => {
    const box = withMake(`rmdir "$PWD"; ${NOISY}; exit 4`);
    const { stdout, status } = box.bash("mkdir gone; cd gone; rtk make");
    expect([stdout, status]).toEqual([expect.stringMatching(/rtk recall \w+\n$/), 4]);
  });
});

describe("while it runs", () => {
  test("a line and an unfinished prompt appear before it ends", async () => {
    const run = watch(withMake('echo READY; printf "Name? "; read name; echo "hello $name"'), "make");
    await run.sees("READY\nName? ");
    run.child.stdin.end("you\n");
    await run.ended;
    expect(run.output).toBe("READY\nName? hello you\n");
  });

  test("a signal is passed on, and held output is flushed", async () => {
    const box = withMake("trap 'echo cleaned up; exit 7' TERM; echo held; touch started; while :; do sleep 0.05; done");
    const run = watch(box, "make");
    while (!box.exists("started")) await sleep(5);
    run.child.kill("SIGTERM");
    expect(await run.ended).toEqual([7, null]);
    expect(run.output).toBe("held\ncleaned up\n");
  });

  test.each(["run", "proxy"])(
    "rtk %s lets each signal arrive once, sent to the group or to rtk alone",
    async (verb) => {
      const box = sandbox();
      const script = `for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => console.log(name));
      process.on("SIGALRM", () => process.exit()); console.log("ready"); setInterval(() => {}, 1000)`;
      box.write("check.js", script);
      const run = watch(box, verb, "node", "check.js");
      let expected = "ready\n";
      const { pid } = run.child;
      for (const [target, signal] of [
        [-pid, "SIGINT"],
        [pid, "SIGTERM"],
        [-pid, "SIGTERM"],
        [pid, "SIGHUP"],
      ]) {
        await run.sees(expected);
        // rtk has dealt with a signal once it has a live witness again, and no dead one.
        await expect
          .poll(() => box.bash(`ps -A -o ppid= -o state= | grep '^ *${pid} '`).stdout, { timeout: 30_000 })
          .toMatch(/^(.* [RS].*\n){2}$/);
        process.kill(target, signal);
        expected += `${signal}\n`;
      }
      await run.sees(expected);
      run.child.kill("SIGALRM");
      await run.ended;
      expect(run.output).toBe(expected);
    },
  );

  test("a run that is told to stop gives its recall line before it is killed", async () => {
    const box = withMake(`trap '' TERM; ${NOISY}; while :; do echo "the same line again"; sleep 0.05; done`);
    const run = watch(box, "make");
    await run.sees("the same line");
    process.kill(-run.child.pid, "SIGTERM");
    try {
      await run.sees("rtk recall");
    } finally {
      process.kill(-run.child.pid, "SIGKILL");
    }
    await run.ended;
    expect(box.rtk(/recall \w+/.exec(run.output)[0].split(" ")).stdout).toContain(NOISY_OUTPUT);
  });

  // One write, so that a busy machine cannot put a pause between the lines.
  const PASSES = 'printf "\\n  db\\n%s\\n" "$(seq -f "    ✔ reads the row number %g" 40)"';

  test("a run that hangs shows how far it got, and what to recall, without any signal", async () => {
    const box = sandbox();
    box.tool("mocha", `${PASSES}; read line`);
    const run = watch(box, "mocha");
    await run.sees("row number 40\n");
    run.child.kill("SIGKILL");
    run.child.stdin.end();
    await run.ended;
    expect(run.output).not.toContain("row number 20");
    expect(box.rtk(/recall \w+/.exec(run.output)[0].split(" ")).stdout).toContain("row number 20");
  });

  test.each(["exit 124", "echo Terminated; exit 143", "kill -KILL $$"])("so does one that ends by %j", (end) => {
    const box = sandbox();
    box.tool("mocha", `${PASSES}; ${end}`);
    const { stdout } = box.rtk(["mocha"]);
    expect(stdout).toContain("row number 40\n");
    expect(stdout).not.toContain("row number 20");
  });

  test("a log whose lines are all left out keeps flowing", async () => {
    const line = 'echo "2026-01-01T10:00:00.000Z INFO processed batch $((i+=1)), 250 rows"';
    const run = watch(
      withMake(`i=0; while [ $i -lt 99 ]; do ${line}; done; while :; do ${line}; sleep 0.05; done`),
      "make",
    );
    try {
      await expect.poll(() => run.output, { timeout: 30_000 }).toMatch(/latest line left out.* batch \d{3}/);
    } finally {
      run.child.kill("SIGTERM");
    }
    await run.ended;
  });

  test("a daemon neither holds rtk back nor dies when it next writes", async () => {
    const box = withMake(
      "(for i in $(seq 600); do [ -e go ] && break; sleep 0.05; done; echo late; touch alive) & echo built",
    );
    expect(box.bash("rtk make")).toMatchObject({ stdout: "built\n", status: 0 });
    box.write("go", "");
    await expect.poll(() => box.exists("alive"), { timeout: 20_000 }).toBe(true);
  });

  test("a reader that leaves ends the program", () => {
    const box = withMake("exec seq 1 9999999999");
    expect(box.bash('rtk make | head -1; echo "${PIPESTATUS[0]}"').stdout).toBe("1\n141\n");
  });
});

describe("output stays exact", () => {
  test.each([
    "head -c 300000 /dev/urandom",
    "yes \"$(printf 'caf\\351')\" | cat -n | head -100",
    "head -c 9000000 /dev/zero | tr '\\0' a",
  ])("from %j", (body) => {
    const box = withMake("cat data");
    expect(box.bash(`{ ${body}; } > data; rtk make | cmp - data && echo same`).stdout).toBe("same\n");
  });

  test.each(["rtk proxy make", "RTK_DISABLED=1 rtk make", "make > f; rtk cat f", "make > f; rtk tail -100 f"])(
    "under %j",
    (line) => {
      expect(withMake(NOISY).bash(line).stdout).toBe(NOISY_OUTPUT);
    },
  );

  test("in a file that takes stderr", () => {
    expect(withMake(`{ ${NOISY}; } >&2`).bash("rtk make 2> err; cat err").stdout).toBe(NOISY_OUTPUT);
  });
});

test("a repository's bunfig.toml and .env have no effect", () => {
  const box = sandbox();
  box.write("bunfig.toml", 'preload = ["./preload.js"]');
  box.write("preload.js", 'console.log("preloaded")');
  box.write(".env", "FROM_DOTENV=1\nRTK_HOOK_ENABLED=0");
  expect(box.rtk(["run", "--", "sh", "-c", 'echo "[$FROM_DOTENV]"']).stdout).toBe("[]\n");
  const payload = { hook_event_name: "BeforeTool", tool_name: "run_shell_command", tool_input: { command: "make" } };
  expect(box.hook("gemini", payload).decision).toBe("allow");
});

test("the binary needs nothing on the PATH", () => {
  expect(sandbox().rtk(["/bin/echo", "hi"], { env: { PATH: "/nowhere" } }).stdout).toBe("hi\n");
});

test("reading a config leaves the program no descriptor of rtk's", () => {
  const box = sandbox();
  box.write("~/.config/rtk/config.toml", 'route = "auto"');
  const listings = (prefix) => box.bash(`for i in $(seq 100); do ${prefix} ls /dev/fd/; done`).stdout;
  expect(listings("rtk")).toBe(listings(""));
});
