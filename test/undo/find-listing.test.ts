import { expect, test } from "vitest";
import { agentRuns, expectUndo, prepared, REPOSITORY } from "../support/backups.ts";

/** Claude Code's shell has bfs as `find`, while the hook lists with the system's, which may take less. */
function withStricterFind(refused) {
  const box = prepared(`${REPOSITORY}; mkdir local; for n in $(seq 230); do echo $n > local/$n.csv; done`);
  const real = box.bash("command -v find").stdout.trim();
  box.write(
    "~/strict/find",
    `#!/bin/sh\ncase " $*" in ${refused}) echo "find: illegal option" >&2; exit 1;; esac\nexec ${real} "$@"\n`,
  );
  box.bash("chmod +x ~/strict/find");
  const env = { PATH: `${box.path("~/strict")}:${box.bash("echo $PATH").stdout.trim()}` };
  return { box, options: { env, profile: `find() { ${real} "$@"; }` } };
}

test("a line without a start folder is listed by a find that needs one", () => {
  const { box, options } = withStricterFind("' -'*");
  expect(agentRuns(box, "find -name '*.csv' -delete", options).status).toBe(0);
  expect(box.exists("local/7.csv")).toBe(false);
  expectUndo(box);
  expect(box.read("local/7.csv")).toBe("7\n");
});

test("a listing that failed is not taken for an empty one", () => {
  const { box, options } = withStricterFind("*-regextype*");
  const { denied } = agentRuns(box, "find . -regextype egrep -regex '.*csv' -delete", options);
  expect(denied).toContain("its matches could not be listed: find: illegal option");
});
