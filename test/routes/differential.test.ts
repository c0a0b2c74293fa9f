import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ROUTES, runInShell, SHELLS } from "../support/routes.ts";
import { sandbox } from "../support/sandbox.ts";

// Generated lines run bare and on each route. RTK_TEST_LINES and RTK_TEST_SEED widen the search.

const NOISE = "the same line again";
/** Notes how it was started, prints noise and a line of its own in one write, and ends with its first argument. */
const PROGRAM = `read -r input
echo "\${0##*/} [$*] $# A=\${A-} in \${PWD##*/} reads $input" >> "$LOG"
printf '%s' "${`${NOISE}\n`.repeat(40)}\${0##*/} is done
"
case $1 in [0-9]) exit "$1" ;; esac`;

const oneOf = (...forms) => fc.constantFrom(...forms);
/** A form with each `@` replaced by the next part. */
const fill = (form, ...parts) => form.replace(/@/g, () => parts.shift());

const call = fc
  .tuple(
    oneOf("", "", "", "A=1 ", "env A='b c' ", "timeout 9 ", "nice ", "command ", "RTK_DISABLED=1 "),
    oneOf("make", "make", "pytest", "./test.sh", "unknown"),
    oneOf("", " 0", " 1", " 3", " 'a  b' ''", ' "$A" $A', " *.txt", ' 0 "$(make | cksum)"', " --help", " $'\\xff'"),
  )
  .map((words) => words.join(""));

const command = fc
  .tuple(
    oneOf(
      ...["@", "@", "@", "@ 2>&1", "@ 2>/dev/null", "@ <a.txt", "@ <<<text", "echo fed | @", "! @"],
      ...["@ >out", "@ >>out 2>&1", "@ 2>err", "@ 3>&1 >out", "@ >&2", "@ 9>out", "@ | cksum", "@ | tee piped | wc -l"],
      ...["@ | tail -30", "@ 2>&1 | head -35", "@ | tee piped", "@ | cat >piped", 'X=$(@); echo "$X" >>substituted'],
      ...["cksum < <(@)", "@ >out & wait $!"],
    ),
    call,
  )
  .map((parts) => fill(...parts));

const aside = oneOf(
  ...[
    "cd sub",
    "export A=2",
    "set -e",
    "set -u",
    "set -o pipefail",
    'echo "status $?"',
    "false",
    "cat a.txt | head -3",
  ],
  ...[
    ". ./lib.sh; helper",
    "command -v make",
    "trap 'echo failed' ERR",
    "trap 'echo bye' EXIT",
    "rm -f out",
    "exec >>all",
  ],
);

const { statement } = fc.letrec((tie) => ({
  statement: fc.oneof({ maxDepth: 2 }, command, command, aside, tie("compound"), tie("compound")),
  compound: fc
    .tuple(
      oneOf(
        ...["@ && @", "@ || @", "@\n@", "( @; @ )", "{ @; @; } >group", "{ @; @; } | cksum", "if @; then @; fi"],
        ...["for A in x y; do @; done; @", "for A in x y; do @; done >loop; @", "f() { @; }; f; f >called; @"],
        ...["while @; do break; done; @", "case x in x) @ ;; esac; @", 'Y=$(@); echo "$Y" >>substituted; @'],
      ),
      tie("statement"),
      tie("statement"),
    )
    .map((parts) => fill(...parts)),
}));

const LINES = fc.sample(
  fc.array(statement, { minLength: 1, maxLength: 3 }).map((statements) => statements.join("; ")),
  { seed: Number(process.env.RTK_TEST_SEED ?? 11), numRuns: Number(process.env.RTK_TEST_LINES ?? 40) },
);

function layOutProject(box) {
  for (const name of fs.readdirSync(box.cwd)) fs.rmSync(box.path(name), { recursive: true });
  for (const folder of [".", "sub"]) {
    box.write(`${folder}/test.sh`, `#!/bin/sh\n${PROGRAM}\n`, 0o755);
    box.write(`${folder}/a.txt`, "first\nsecond\n");
    box.write(`${folder}/lib.sh`, "helper() { make 2 | tail -1; }\n");
  }
}

function resultOf(box, shell, prepared) {
  layOutProject(box);
  const { output, status } = runInShell(box, shell, prepared, { env: { LOG: box.path("log") } });
  const files = fs
    .readdirSync(box.cwd, { recursive: true })
    .filter((name) => fs.statSync(box.path(name)).isFile())
    .map((name) => [name, fs.readFileSync(box.path(name), "latin1")]);
  // Only the noise may differ in the model's copy.
  const said = output.split("\n").filter((line) => line !== NOISE && !/^\[.*(in all|left out)/.test(line));
  return { same: { status, files: Object.fromEntries(files), said }, compacted: output.includes("rtk recall") };
}

test.each(SHELLS)(
  "generated lines give the same status, files and piped bytes on each route in %s",
  (shell) => {
    const box = sandbox();
    for (const name of ["make", "pytest", "unknown"]) box.tool(name, PROGRAM);
    const compacted = { rewrite: 0, shell: 0 };
    for (const line of LINES) {
      const bare = resultOf(box, shell, ROUTES.bare(box, line)).same;
      for (const route of ["rewrite", "shell"]) {
        layOutProject(box);
        const result = resultOf(box, shell, ROUTES[route](box, line));
        expect(result.same, `${route}: ${line}`).toEqual(bare);
        if (result.compacted) compacted[route]++;
      }
    }
    for (const count of Object.values(compacted)) expect(count).toBeGreaterThan(LINES.length / 10);
  },
  1500 * LINES.length + 60_000,
);

test("the after route runs them as they were typed", () => {
  const box = sandbox();
  for (const line of LINES) expect(ROUTES.after(box, line)).toEqual(ROUTES.bare(box, line));
});
