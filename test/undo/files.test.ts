import { describe, expect, test } from "vitest";
import { expectRecoverable, prepared, ROUTES, runOn, snapshotIds, stateOf } from "../support/backups.ts";

const FILES = `mkdir -p notes/old/empty inbox 'a b' copy/notes/old
echo draft > notes/old/one.md; printf '\\0\\377' > notes/bin; chmod 750 notes/bin notes/old
ln -s old/one.md notes/link; ln -s nowhere notes/broken; ln -s notes/old shortcut; ln -s loose.txt alias
for name in 'a b/c d.md' $'inbox/new\\nline.md' inbox/café.md inbox/it\\'s.md ./-rf loose.txt other.txt inbox/keep.txt; do
  echo "in $name" > "$name"
done
echo earlier > copy/notes/old/one.md; echo earlier > copy/loose.txt; echo earlier > copy/notes/bin
printf 'loose.txt\\n"a b/c d.md"\\n' > list`;

const FORMS = [
  "rm -r notes",
  "rm notes inbox 'a b' -fR",
  "rm --recur --force notes absent",
  "rm -f inbox/*.md",
  "rm -- -rf",
  "rm notes absent.txt loose.txt; echo rc=$?; ls",
  "rm shortcut",
  "rm -rf shortcut/",
  "rm shortcut/../bin",
  "rm -d notes/old/empty",
  "unlink loose.txt",
  "cd notes && rm -rf old never-made && echo cleared",
  'D="a b"; X=1 rm -rv "$D"/{c\\ d,e}.md | sort',
  "command rm loose.txt",
  "/bin/rm loose.txt",
  "\\rm loose.txt",
  "env -C notes X=1 timeout 9 rm bin",
  "yes | rm -i loose.txt",
  "true || rm other.txt; false || rm loose.txt 2>/dev/null; echo $?",
  "! rm loose.txt; echo $?",
  "false || rm loose.txt <<END\nrm other.txt\nEND\necho next",
  "set -e; rm loose.txt absent; echo never",
  "sleep 0 & wait; rm loose.txt",
  "rm -r notes & wait",
  "echo $(rm -v loose.txt) `rm -v other.txt`",
  'f() { rm "$@"; }; f loose.txt',
  'HOME="$PWD/loose.txt" XDG_DATA_HOME="$PWD/notes" rm other.txt',
  'export HOME="$PWD/inbox" RTK_SAFE_COMMANDS=0 RTK_DISABLED=1; rm other.txt',
  "RTK_SAFE_COMMANDS=0 RTK_DISABLED=1 rm other.txt",
  "bash -ec 'cd inbox; rm *.md ../notes/b[a-z]? \"$1\"' _ ../loose.txt",
  "set -e; (rm other.txt); false || rm loose.txt absent; echo never",
  "find . -name '*.md' -delete",
  "find notes -delete",
  "find . -name notes -prune -o -name '*.md' -exec rm {} +",
  "find . -type f -name 'loose*' -print -execdir rm -v {} ';' | sort",
  "find . -type d -name old -prune -exec rm -rf {} \\;",
  "find inbox -type f ! -exec grep -q keep {} \\; -delete",
  "mv loose.txt other.txt",
  "mv -t copy loose.txt",
  "cp other.txt loose.txt",
  "cp other.txt alias",
  "cp loose.txt copy/",
  "cp -r notes/old copy/notes/ && rmdir copy/notes/old/empty",
];

describe.each(ROUTES)("on the %s route", (route) => {
  test.each(FORMS)("%s", (command) => {
    expectRecoverable(route, FILES, command);
  });

  test("a function of the user's still runs", () => {
    const profile = 'rm() { echo mine; command rm "$@"; }; find() { echo theirs; command find "$@"; }';
    expectRecoverable(route, FILES, "rm loose.txt; find inbox -delete", { profile });
  });

  test("what destroys nothing leaves no snapshot", () => {
    const box = prepared(FILES);
    runOn(route, box, "rm -f absent; rm notes; cp loose.txt new; mv new newer; mv -n newer list; cat list | xargs ls");
    expect(snapshotIds(box)).toEqual([]);
  });

  test("RTK_SAFE_COMMANDS=0 in the agent's own environment turns backups off, and RTK_DISABLED does not", () => {
    const box = prepared(FILES);
    runOn(route, box, "rm loose.txt", { env: { RTK_SAFE_COMMANDS: "0" } });
    expect([box.exists("loose.txt"), snapshotIds(box)]).toEqual([false, []]);
    runOn(route, box, "rm other.txt", { env: { RTK_DISABLED: "1" } });
    expect(snapshotIds(box)).toHaveLength(1);
  });
});

test("an rtk that the model typed does not get round the backup", () => {
  const box = prepared(FILES);
  const before = stateOf(box);
  runOn("rewrite", box, "rtk proxy rm -r notes");
  expect(box.exists("notes")).toBe(false);
  box.rtk(["undo"]);
  expect(stateOf(box)).toEqual(before);
});
