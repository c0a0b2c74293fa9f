import fc from "fast-check";
import { expect, test } from "vitest";
import { readLine } from "../../src/command/read.ts";
import { sandbox } from "../support/sandbox.ts";

/** The folder and arguments of each call of `show`, as bash really makes it and as it is traced. */
function compare(line) {
  const box = sandbox({ GIVEN: "from env" });
  box.tool("show", 'printf "%s" "$(pwd -P)"; for word; do printf " [%s]" "$word"; done; echo');
  const traced = readLine(line, box.cwd, box.env)
    .invocations.filter(({ program }) => program === "show")
    .map(({ cwd, args }) => `${cwd}${args.map((word) => ` [${word}]`).join("")}\n`);
  expect(traced.join("")).not.toBe("");
  expect(traced.join("")).toBe(box.bash(line).stdout);
}

test.each([
  "a=1; a+=2; b=$a show $a $b; export c=~/x d; show $c; unset a; show $a",
  "show ${a:=x} $a ${a:+y} ${b:+y} ${b-z}; b=; show ${b-z} ${b:-z}",
  "cd ..; show; (cd /; show); show; cd; show $PWD $OLDPWD; cd - >/dev/null; show $(pwd)",
  "a=1; export b=2; c=3 bash -c 'show $a $b $c $1 \"$2\"' _ x 'y z'",
  'f() { show "$@" $1; shift; show "$*"; }; f "a b" c d; f',
  "for x in a 'b c' {d,e}f; do show $x; done",
  "a=1; eval 'a=2;' show '$a'; show $a",
  "a=1; bash <<END\nshow $a \\$a\nEND",
  "echo a b | xargs show x; echo c | xargs -I% show %/y",
  "env -C / A=1 nice -n 1 timeout 9 sh -c 'show $A'",
  "trap 'show $a' EXIT; a=late",
])("%s is traced as bash runs it", compare);

test("words expand as in bash", () => {
  const pieces = [
    "a",
    "/",
    "''",
    '""',
    "'b c'",
    "\\ ",
    "\\$",
    "{x,y}",
    "{,z{1,2}}",
    "$'\\x41'",
    "'*'",
    " ",
    " ~/",
    " ~ ",
  ];
  const variables = ["${GIVEN}", '"$GIVEN"', "${UNSET}", '"$UNSET"', "${UNSET:-d}", '"${GIVEN:-d}"', '"$(echo e f)"'];
  const words = fc.array(fc.constantFrom(...pieces, ...variables), { maxLength: 5 }).map((parts) => parts.join(""));
  compare(
    fc
      .sample(words, { seed: 4, numRuns: 300 })
      .map((word) => `show ${word}`)
      .join("\n"),
  );
});
