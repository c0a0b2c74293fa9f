import { describe, expect, test } from "vitest";
import {
  agentRuns,
  expectRecoverable,
  expectUndo,
  prepared,
  REPOSITORY,
  stateOf,
  stepIds,
} from "../support/backups.ts";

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
  "find -name '*.md' -delete",
  "find absent notes -name '*.md' -delete 2>/dev/null",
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

/** No reading of the line could tell what these destroy. */
const UNFORESEEN = [
  "echo new > loose.txt",
  "sed -i -n s/a/b/ loose.txt other.txt",
  "truncate -s 0 inbox/*.md",
  "chmod -R +x notes",
  "chmod go-r copy/*",
  "ln -sfn other.txt alias",
  'for f in inbox/*; do rm "$f"; done',
  'rm $(echo loose.txt) "$(ls -d a*b)"/*',
  "xargs rm < list",
  "find . -name '*.md' -print0 | xargs -0 rm",
  "find . -name one.md -exec mv {} inbox \\;",
  'node -e \'fs.rmSync("notes", { recursive: true }); fs.writeFileSync("notes", "a file now")\'',
  "printf 'clean:\\n\\trm -r inbox copy\\n' | make -sf - clean",
  "mv notes moved && mv loose.txt notes",
  "rm -r inbox && ln -s notes inbox",
  "tar cf all.tar --mtime=@0 --sort=name --remove-files notes",
  "rm loose.txt; echo half > made; exit 3",
  "printf x > $'\\xff'; mv other.txt $'inbox/\\xfe'; sh -c 'rm inbox/keep*'",
  // An unknown launcher, a line that does not parse, and one that looks like PowerShell.
  "taskset 1 prlimit --core=0 rm -r notes",
  "rm -r notes\necho Cleaned up (done)",
  "rm -r notes; cat > build.ps1 <<'END'\nWrite-Host $env:PATH\nEND",
];

describe("a named save alone takes back", () => {
  const off = "mkdir -p ~/.config/rtk; printf '[undo]\\ncheckpoints = false' > ~/.config/rtk/config.toml";
  test.each(FORMS)("%s", (command) => expectRecoverable(`${FILES}\n${off}`, command));
});

describe.each([
  ["outside git", FILES, { reported: false }],
  [
    "in a repository",
    `${REPOSITORY}\n${FILES}\nchmod 755 notes/bin notes/old; rmdir notes/old/empty; git add notes copy loose.txt alias; git commit -qm more; echo edit >> loose.txt`,
    {},
  ],
])("%s, a checkpoint takes back", (_place, setup, options) => {
  test.each([...UNFORESEEN, ...FORMS.slice(0, 2)])("%s", (command) => expectRecoverable(setup, command, options));
});

test("a function of the user's still runs", () => {
  const profile = 'rm() { echo mine; command rm "$@"; }; find() { echo theirs; command find "$@"; }';
  expectRecoverable(FILES, "rm loose.txt; find inbox -delete", { profile });
});

test("a broken config costs no backup", () => {
  expectRecoverable(
    `${FILES}\nmkdir -p ~/.config/rtk; echo '[outputs' > ~/.config/rtk/config.toml`,
    "sh -c 'rm -r $0' notes",
  );
});

test("a call that changes nothing leaves no step", () => {
  const box = prepared(FILES);
  agentRuns(box, "rm -f absent; rm notes; cp loose.txt new; mv new newer; mv -n newer list; rm newer; touch list");
  expect(stepIds(box)).toEqual([]);
});

test("RTK_SAFE_COMMANDS=0 in the agent's own environment turns backups off, and RTK_DISABLED does not", () => {
  const box = prepared(FILES);
  agentRuns(box, "rm loose.txt", { env: { RTK_SAFE_COMMANDS: "0" } });
  expect([box.exists("loose.txt"), stepIds(box)]).toEqual([false, []]);
  agentRuns(box, "rm other.txt", { env: { RTK_DISABLED: "1" } });
  expect(stepIds(box)).toHaveLength(1);
});

test("an rtk that the model typed does not get round the backup", () => {
  const box = prepared(FILES);
  const before = stateOf(box);
  agentRuns(box, "rtk proxy rm -r notes");
  expect(box.exists("notes")).toBe(false);
  expectUndo(box);
  expect(stateOf(box)).toEqual(before);
});
