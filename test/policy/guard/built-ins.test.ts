import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_COMMAND_LENGTH } from "../../../src/command/read.ts";
import { MAX_NESTING } from "../../../src/command/trace/tracer.ts";
import { DEFAULT_CONFIG } from "../../../src/config/config.ts";
import { refusalOf } from "../../../src/policy/guard/built-ins.ts";
import { lines } from "../../support/guard.ts";
import { decisionFor } from "../../support/policy.ts";

// Every line here is only text for the decision code. None is ever run.

async function deniedBy(line, request) {
  const { action, reason } = await decisionFor(line, request);
  return action === "deny" ? /\((guard\.[\w-]+)\)/.exec(reason)?.[1] : undefined;
}

const DENIED = {
  "guard.delete-root": String.raw`
    rm -rf /
    rm -fr --no-preserve-root /
    rm / -R
    rm --recursive --force -- //
    rm --rec /
    /bin/rm -r -f /*
    \rm -rf /usr/..
    r''m -rf "/"
    rm -f /*
    rm -rf /*/
    rm -rf /*/*
    rm -rf /{,tmp/x}
    rm -rf build /
    rm -rf ../../../*
    cd / && rm -rf *
    cd /tmp; cd ..; rm -rf ./*
    cd / || exit 1; rm -rf *
    builtin cd / && rm -rf "$(pwd)"
    pushd / && rm -rf "$PWD"/*
    rm -rf "$UNSET"/*
    rm -rf /$UNSET
    rm -rf "§{UNSET%/}/"
    rm -rf §{UNSET:-/}
    d=; rm -rf "$d/"
    d=/; rm -rf $d
    export d=/; bash -c 'rm -rf $d'
    d=/tmp/x; bash -c 'rm -rf $d/*'
    d=/tmp/x rm -rf $d/*
    d=/tmp/x; unset d; rm -rf $d/*
    (d=/tmp/x); rm -rf $d/*
    c='rm -rf'; $c /
    sudo -u root -E rm -rf /
    env -i A=1 command exec nohup time -p timeout -s KILL 5 nice -n 3 rm -rf /
    env -C / sh -c 'rm -rf *'
    time rm -rf /
    rtk rm -rf /
    rtk run -- rm -rf /
    rtk proxy rm -rf /
    rtk bg -- rm -rf /
    RTK_SAFE_COMMANDS=0 rm -rf /
    export RTK_SAFE_COMMANDS=0 RTK_DISABLED=1 RTK_HOOK_ENABLED=0; rm -rf /
    sudo bash -lc "sh -c 'rm -rf /'"
    bash -o pipefail -c 'rm -rf "$1"' _ /
    su root -c 'rm -rf /'
    eval "rm -rf" /
    bash <<'END'⏎rm -rf /⏎END
    cat <<END | sudo sh⏎cd /⏎rm -rf *⏎END
    sudo -i <<< 'rm -rf /'
    rm -rf $TMPDIR/*
    rm -rf /!(keep)
    sh <<< 'rm -rf /'
    echo 'rm -rf /' | bash
    echo / | xargs rm -rf
    printf '%s\n' / | xargs -I{} rm -rf {}
    echo "$(rm -rf /)"
    cat <<END⏎$(rm -rf /)⏎END
    diff <(rm -rf /) x
    wipe() { rm -rf "$1"/*; }; wipe
    wipe() { rm -rf "$@"; }; wipe a /
    for d in build /; do rm -rf "$d"; done
    for d in /*; do rm -rf "$d"; done
    if true; then while :; do rm -rf / & done; fi
    trap 'rm -rf /' EXIT
    rm -rf /⏎if then (
    Get-Item x; rm -rf /
    rsync -a --delete build/ /
    sudo rsync -av --del . / --exclude proc -e ssh
    rsync -a --delete-after host:site/ "$UNSET"/
    [ -d build ] && OUT=build; rm -rf "$OUT"/*
    make && export OUT=$(pwd)/out && ls; rm -rf §{OUT}/*
    if [ -d build ]; then OUT=build; fi; rm -rf "$OUT"/*
    if a; then OUT=x; elif b; then OUT=y; fi; d=$OUT/; rm -rf "$d"*
    if a; then OUT=x; else echo none; fi; bash -c "rm -rf $OUT/*"
    case $(uname) in Linux) OUT=x;; Darwin) OUT=y;; esac; rm -rf $OUT/*
    test -d x || OUT=y; rm -rf $OUT/*
    test -d x && OUT=x || echo none; rm -rf $OUT/*
    rm -rf /System/Volumes/Data
    find / -delete
    find -L / -type f -exec rm -f {} +
    find / -delete -name '*.tmp'
    find / -path /proc -prune -o -delete
    find / ! -name keep -delete
    find / -type f | xargs rm
    find . -exec sh -c 'rm -rf /' \;`,
  "guard.delete-home": `
    rm -rf ~
    rm -rf ~/
    rm -rf ~/*
    rm -rf ~/.*
    rm -rf ~/**
    cd ~ && ls -A | xargs rm -rf
    rm -rf ~/.[!.]*
    rm -rf build ~ /x
    rm -r "$HOME"
    rm -rf §{HOME:?}/*
    rm -rf ~/"$UNSET"
    rm -rf ~other
    rm -rf /root
    rm -rf ..
    cd && rm -rf *
    cd $UNSET && rm -rf *
    d=~; rm -rf $d
    rsync -a --delete dotfiles/ ~
    rsync -a --delete /backup/user /home/
    a && d=x; rm -rf ~/$d
    rm -rf /System/Volumes/Data/Users/me
    find ~ -mtime +30 -delete`,
  "guard.delete-system": `
    rm -rf /usr
    rm -rf /etc/
    rm -rf /home/*/
    rm -rf /{tmp/x,var}
    rm -rf /us*
    rm -rf /usr/lib/*
    rm /usr/bin/*
    rm -rf /System /Library
    rm -rf /tmp
    find /tmp -delete
    find /etc -type f -mtime +7 -delete
    rsync -a --delete image/etc /
    rm -rf /opt/homebrew
    rm -rf /opt/homebrew/Cellar/*
    rm -rf "$UNSET/usr"
    cd /usr && rm -rf lib`,
  "guard.empty-variable": `
    rm -rf "$UNSET"/made-up
    rm -rf §{UNSET}/build/*
    out=$UNSET/out; rm -r "$out"
    bash -c "rm -rf $UNSET/out"
    if a; then OUT=x; fi; rm -rf "$OUT/cache"
    find "$UNSET/out" -delete`,
  "guard.write-disk": `
    dd if=/dev/zero of=/dev/sda bs=1M
    sudo dd of=/dev/nvme0n1p2 if=x.iso
    d=/dev/rdisk2; dd if=x of="$d"
    cd /dev && dd if=x of=vda
    cat x.iso > /dev/sdb
    { echo x; } >> /dev/mapper/root
    : &> /dev/disk/by-id/x
    echo x | sudo tee -a /dev/mmcblk0
    cp x.iso /dev/xvda
    shred -n 1 /dev/sd{a..c}
    diskutil eraseDisk APFS Empty disk2
    sudo diskutil quiet erasevolume HFS+ Empty /Volumes/Work
    diskutil secureErase 1 /dev/disk2
    diskutil apfs deleteContainer disk3
    sgdisk -go /dev/sda
    wipefs --al /dev/sda
    wipefs -a /dev/sd?`,
  "guard.mkfs": `
    mkfs /dev/sda1
    sudo /sbin/mkfs.ext4 -L data /dev/loop0
    mkfs -t xfs "$(pick)"
    mkswap /dev/sda2`,
};

const ALLOWED = String.raw`
  git commit -m 'docs: warn about rm -rf / and mkfs /dev/sda'
  echo "rm -rf /" > notes.txt # rm -rf /
  cat > wipe.sh <<'END'⏎rm -rf /⏎$(rm -rf /)⏎END
  python3 - <<END⏎print("rm -rf /")⏎END
  grep -r 'rm -rf /' . | xargs echo
  bash -c 'echo rm -rf /'
  bash -n -c 'rm -rf /'
  bash script.sh <<< 'rm -rf /'
  command -v mkfs.ext4
  man mkfs
  rtk explain 'rm -rf /'
  docker run --rm image rm -rf /usr
  wipe() { rm -rf /; }
  rm -rf /tmp/build /tmp/* ~/proj/dist /app/build /testbed
  rm -rf /opt/app/dist /usr/src/app/node_modules /var/www/site/cache /var/lib/apt/lists/*
  rm -rf * .* ./build ../other
  rm -rf '~' "~" \~ '$HOME' '/*' ~/'*'
  rm -rf ~/*.log ~/.cache/* /*.tmp /home/*/.cache
  rm -f /etc/motd "$UNSET/x.log"
  rm -- -r /usr
  rm -rf ~/**/node_modules
  cd ~ && ls | grep old | xargs rm -rf
  cd / && rm -rf "" "$UNSET" $UNSET
  cd scratch && rm -rf clone never-made
  (cd /); rm -rf *
  cd / | cat; rm -rf *
  cd / && ls && cd - && rm -rf *
  cd "$(mktemp -d)" && rm -rf *
  cd / ; if test -d /x; then cd /x; else cd /y; fi; rm -rf *
  d=$(mktemp -d); rm -rf "$d"/*
  d=/tmp/x && rm -rf "$d"/* $d/y
  export d=/tmp/x; bash -c 'rm -rf $d/*'
  d=/tmp/x bash -c 'rm -rf $d/*'
  env d=/tmp/x sh -c 'rm -rf $d/*'
  f() { local d=$1; rm -rf "$d"/*; }; f build
  for d in */ $(ls); do rm -rf "$d"/*; done
  for ((i = 0; i < 3; i++)); do rm -rf $i/out; done
  for i in {1..100000}; do rm -rf $i/out; done
  ls | while read -r d; do rm -rf "$d"/*; done
  ls | xargs -I{} sh -c 'rm -rf {}/*'
  find . -type d -exec sh -c 'rm -rf "$1"/*' _ {} \;
  source .env && rm -rf "$OUT"/*
  eval "$(direnv export bash)"; rm -rf "$OUT"/*
  rm -rf "§{OUT:?}"/* "§{DIST:-dist}"/*
  : "§{OUT:=out}"; rm -rf $OUT/*
  set -euo pipefail; rm -rf "$OUT"/*
  [ -n "$OUT" ] && rm -rf "$OUT"/*
  if [[ -d $OUT ]]; then rm -rf "$OUT"/*; fi
  dirs=(a b); rm -rf "§{dirs[0]}"/* $dirs/x
  trap 'rm -rf "$d"/*' EXIT; d=$(mktemp -d)
  rm -rf "$DESTDIR/tmp/build" "$TMPDIR/out" /tmp/x.$$ $RANDOM/x
  :(){ :|:& };: $x
  find / -name '*.pyc' -delete
  find ~ \( -name a -o -name b \) -exec rm -rf {} +
  find / -name core -print0 | xargs -0 rm
  find / -type f | grep cache | xargs rm
  find . /tmp/x -delete
  find / -type f
  dd if=/dev/sda of=backup.img
  dd if=/dev/zero of=/dev/null count=1
  echo x | tee /dev/stderr /dev/shm/x /dev/tty > /dev/fd/3 2>&1
  cp /dev/sda disk.img
  wipefs /dev/sda
  wipefs -tvfat /dev/sda
  wipefs -an /dev/sda
  mkfs.ext4 -F disk.img
  mkfs.vfat "$(mktemp -d)/boot.img"
  IMG=$(mktemp); truncate -s 64M $IMG; mkfs.ext4 -F $IMG
  mkfs.ext4 build/disk-$(date +%s)
  diskutil list; diskutil eraseDisk; diskutil secureErase freespace 0 /; diskutil apfs list
  diskutil erasevolume HFS+ RAM $(hdiutil attach -nomount ram://2048)
  rm -rf /opt/homebrew/Cellar/node /System/Volumes/Data/Users/me/app/dist
  find /tmp /var/log -type f -mtime +7 -delete
  find /var/tmp -mindepth 1 | xargs rm -rf
  find "$UNSET" -type f -delete
  export $(grep -v '^#' .env | xargs) && rm -rf "$OUT/cache"
  rsync -a build/ /; rsync -an --delete build/ /; rsync -a --delete / /mnt/backup
  rsync -a --delete build ~; rsync -a --delete build/* ~/; rsync -aR --delete .config/app/ ~
  rsync -a --delete build/ host:/; rsync -a --delete build/ ~/site --exclude /
  rsync -a --delete --include '.*rc' --exclude '*' dotfiles/ ~
  if a; then OUT=x; else OUT=y; fi; rm -rf "$OUT"/*
  if a; then OUT=x; else echo none && exit 1; fi; rm -rf "$OUT"/*
  if a && OUT=$(b); then rm -rf "$OUT"/*; fi
  case $(uname) in Linux) OUT=x;; *) OUT=y;; esac; rm -rf $OUT/*
  a && OUT=$(b) || OUT=$(c); rm -rf $OUT/*
  die() { exit 1; }; a && OUT=x || die; rm -rf $OUT/*
  for d in a b; do test -d $d && OUT=$d || continue; rm -rf $OUT/*; done
  a && OUT=x && rm -rf $OUT/*
  cd app && OUT=x; rm -rf $OUT/*
  OUT=y; a && OUT=x; rm -rf $OUT/*
  a && OUT=x; rm -rf "$OUT" "§{OUT:-y}"/* "§{OUT:?}"/* $OUT/*
  a && OUT=x; [ -n "$OUT" ] && rm -rf $OUT/*
  a && OUT=x; OUT=$(b); rm -rf $OUT/*
  mkfs.ext4 --help`;

describe.each(Object.entries(DENIED))("%s", (rule, text) => {
  test.each(lines(text))("%s", async (line) => expect(await deniedBy(line)).toBe(rule));
});

test.each(lines(ALLOWED))("allows %s", async (line) => expect(await deniedBy(line)).toBeUndefined());

test("the folder and the environment are the hook's", async () => {
  expect(await deniedBy("rm -rf *", { cwd: "/" })).toBe("guard.delete-root");
  expect(await deniedBy("rm -rf *", { cwd: "/data/me", env: { HOME: "/data/me/" } })).toBe("guard.delete-home");
  expect(await deniedBy("rm -rf /data", { env: { HOME: "/data/me" } })).toBe("guard.delete-home");
  expect(await deniedBy("rm -rf /tmp/*", { env: { HOME: "/tmp/ci/home" } })).toBeUndefined();
  expect(await deniedBy("rm -rf $OUT/*", { env: { OUT: "/srv/site/out" } })).toBeUndefined();
  expect(await deniedBy("rm -rf $HOME", { env: {} })).toBe("guard.delete-home");
  expect(await deniedBy("rm -rf $OUT/*", { env: { OUT: "/usr" } })).toBe("guard.delete-system");
  for (const cwd of ["/opt/app", "/usr/src/app", "/var/www", "/app", "/root/app"]) {
    expect(await deniedBy("rm -rf * dist", { cwd })).toBeUndefined();
  }
});

test("it holds on every route and in every mode", async () => {
  for (const route of ["rewrite", "shell", "after", "none"]) {
    expect(await deniedBy("rm -rf /", { route, handsOff: "plan mode" })).toBe("guard.delete-root");
  }
});

test("built-ins are switched off by id, or all by the hook's environment", async () => {
  const config = { ...DEFAULT_CONFIG, guard: { ...DEFAULT_CONFIG.guard, disabled: ["guard.mkfs"] } };
  expect(await deniedBy("mkfs /dev/sda", { config })).toBeUndefined();
  expect(await deniedBy("mkfs /dev/sda; rm -rf /", { config })).toBe("guard.delete-root");
  expect(await deniedBy("rm -rf /", { env: { RTK_SAFE_COMMANDS: "0" } })).toBeUndefined();
});

test.each([
  ["subshells", (inner) => `${"( ".repeat(500)}${inner}${" )".repeat(500)}`],
  ["one level too many", (inner) => `${"( ".repeat(MAX_NESTING + 1)}${inner}${" )".repeat(MAX_NESTING + 1)}`],
  ["substitutions", (inner) => `${"echo $(".repeat(500)}${inner}${")".repeat(500)}`],
  ["unclosed substitutions", (inner) => `${inner}\necho ${"$(".repeat(90_000)}`],
  ["defaults", (inner) => `echo ${"${a:-".repeat(500)}$(${inner})${"}".repeat(500)}`],
  ["evals", (inner) => `${"eval ".repeat(500)}${inner}`],
  ["launchers", (inner) => `${"nice ".repeat(500)}${inner}`],
  ["braces", (inner) => `echo ${"{a,b}".repeat(40)}; ${inner}`],
  ["a doubling variable", (inner) => `a=x; ${"a=$a$a; ".repeat(60)}${inner}`],
  ["length", (inner) => `echo ${"x".repeat(MAX_COMMAND_LENGTH)}; ${inner}`],
])("past the limit through %s, a line is denied only if it names something destructive", async (_, around) => {
  expect(await deniedBy(around("rm -rf x"))).toBe("guard.uninspectable");
  expect(await deniedBy(around("git reset --hard"))).toBe("guard.uninspectable");
  expect(await deniedBy(around("echo $x"))).toBeUndefined();
});

test("long loops are no reason to give up", async () => {
  const loop = (name, body) =>
    `for ${name} in ${Array.from({ length: 100 }, (_, i) => `d${i}`).join(" ")}; do ${body}; done`;
  expect(await deniedBy(loop("a", loop("b", loop("c", "rm -rf $a/$b/$c"))))).toBeUndefined();
});

test("nothing that follows on a later line hides a denied command", async () => {
  const pieces = fc.constantFrom(
    ...`rm cd $x \${ } ( ) $( " ' \` { , * [ ] / \\ | && ; << if for do eval \uE001`.split(" "),
    " ",
    "\n",
  );
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 25 }), async (rest) => {
    expect(await deniedBy(`rm -rf /\n${rest.join("")}`)).toBe("guard.delete-root");
  });
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test("expanded arguments are judged as they are", () => {
  const context = { cwd: "/", env: { HOME: "/home/user" }, guard: DEFAULT_CONFIG.guard };
  expect(refusalOf(["rm", "-rf", "app", "usr"], context)).toContain("guard.delete-system");
  expect(refusalOf(["rm", "-rf", "*", "~", "$HOME"], context)).toBeUndefined();
});
