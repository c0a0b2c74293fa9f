import fs from "node:fs";
import { expect, test } from "vitest";
import { readWithScripts } from "../../src/command/scripts/behind.ts";
import { spelled } from "../support/guard.ts";
import { sandbox } from "../support/sandbox.ts";

// These scripts run only `mark`, which notes its arguments. What rtk reads must be what the real programs do.

const FILES = {
  "run.sh": `set -e; MODE=plain; ALL=(a "b c")
while [ $# -gt 0 ]; do
  case "$1" in -m|--mode) MODE=$2; shift 2 ;; -q) QUIET=1; shift ;; --) shift; break ;; *) break ;; esac
done
note() { [[ $1 == x* && $MODE != plain ]] || return 0; mark note "$@"; }
[ -z "$QUIET" ] && mark loud; [ -z "$QUIET" ] || mark quiet
if [ "$MODE" = a ]; then mark a "§{ALL[@]}"; elif ! test "$MODE" != b; then mark b; exit; else mark other; fi
for word in "$@"; do if [ "$word" = skip ]; then continue; fi; note "$word"; done`,
  Makefile: `NAME ?= shop
LATE = $(NAME)-$(SUFFIX)
EARLY := $(NAME)-$(SUFFIX)
SUFFIX = db
export SHARED = yes
define twice
mark $(1) $(1)
endef
all: one two ; @mark $@ $^
one: NAME = own
one: two
\t-mark $(LATE) \\
\t  $(EARLY) $$SHARED
two:
ifeq ($(NAME),shop)
\tmark default
else ifdef FLAG
\tmark flagged
else
\t$(call twice,$(NAME))
endif
make-%:
\tmark $*
\t$(MAKE) two NAME=$*
`,
  "package.json": JSON.stringify({
    scripts: { prea: "mark pre", a: "mark a", posta: "mark post", b: "npm run a -- inner && sh -c 'mark b'" },
  }),
};

test.each([
  "bash run.sh",
  "bash run.sh -q --mode a -- xa skip y xb",
  "bash run.sh -m b xa",
  "make",
  "make two NAME=x FLAG=1",
  "make make-it",
  "npm run a --flag -- --own",
  "npm run b",
])("%s", (line) => {
  const box = sandbox();
  box.tool("mark", `(IFS='|'; echo "$*") >> "$HOME/marks"`);
  for (const [name, text] of Object.entries(FILES)) box.write(name, spelled(text));
  const disk = { read: (path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : undefined), list: () => [] };
  const read = readWithScripts(line, box.cwd, box.env, disk).invocations.filter(({ program }) => program === "mark");
  box.bash(line);
  expect(read.map(({ args }) => args.join("|"))).toEqual(box.read("~/marks").trimEnd().split("\n"));
});
