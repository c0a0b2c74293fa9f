import { posix } from "node:path";
import { isKnown, plain, WILDCARD } from "../../command/marks.ts";
import { ancestors } from "../../system/folders.ts";

export type Protection = "root" | "home" | "system";

const under = (parent: string, names: string): string[] => names.split(" ").map((name) => `${parent}/${name}`);

/** Only these very folders: what is installed or checked out below them is ordinary, and can be undone. */
const SYSTEM_FOLDERS = [
  ...under("", "bin boot dev etc home lib lib32 lib64 libx32 media mnt nix opt proc run sbin snap srv sys usr var"),
  ...under("", "Applications Library System System/Library Users Volumes private private/etc private/var"),
  ...[
    "/System/Volumes",
    "/opt/homebrew",
    "/usr/local/Cellar",
    ...under("/opt/homebrew", "bin Cellar Caskroom lib opt"),
  ],
  ...under("/usr", "bin include lib lib32 lib64 libexec local local/bin local/lib sbin share"),
  ...under("/usr/lib", "x86_64-linux-gnu aarch64-linux-gnu systemd modules"),
  ...under("/etc", "apt pam.d ssh ssl systemd"),
  ...["/boot/efi", "/boot/grub", "/nix/store", "/var/lib", "/var/lib/dpkg", "/var/lib/rpm"],
];
/** Emptying these is housekeeping, but programs fail once they are gone. */
const SCRATCH_FOLDERS = ["/tmp", "/var/tmp", "/var/log", "/var/cache", "/private/tmp"];

/** macOS shows the same folders here as at the root. */
const DATA_VOLUME = /^\/System\/Volumes\/Data(\/|$)/;
const ANY_HOME = /^\/(root|(home|Users)\/[^/\uE001]+)$/;
/** A Windows drive as WSL, Cygwin and Git Bash spell it. `C:/` was resolved as if it were a folder's name. */
const DRIVE = /^(?:\/(?:mnt|cygdrive)\/[a-z]|\/[c-h]|.*\/[a-z]:)(?=[/\\]|$)/i;
const WINDOWS_HOME = /^\/Users\/[^/\uE001]+$/i;
const WINDOWS_SYSTEM = /^\/(Users|Windows(\/System32)?|Program ?(Files( \(x86\))?|Data))$/i;
/** A last segment such as `*`, `.*` or `.[!.]*`, which leaves little or nothing of its folder. */
const EVERYTHING = /\/(?:\.|\uE001[*?]|\uE001\[[!^]\.\])*\uE001\*$/;

/** The kind of protected folder that deleting this resolved path would destroy. */
export function protectionOf(path: string, home: string | undefined): Protection | undefined {
  if (!isKnown(path) || path.length > 1024) return undefined;
  if (DATA_VOLUME.test(path)) return protectionOf(path.replace(DATA_VOLUME, "/"), home);
  const onDrive =
    DRIVE.test(path) && folderEmptiedBy(posix.resolve("/", path.replace(DRIVE, "").replaceAll("\\", "/")));
  const folder = folderEmptiedBy(path);
  if (folder === "/" || onDrive === "/") return "root";
  if (onDrive && WINDOWS_HOME.test(onDrive)) return "home";
  if (onDrive && WINDOWS_SYSTEM.test(onDrive)) return "system";
  const matches = matcherFor(folder);
  if (ANY_HOME.test(folder) || (home && matches(home))) return "home";
  if (SYSTEM_FOLDERS.some(matches) || SCRATCH_FOLDERS.includes(path)) return "system";
  // A home folder in /tmp is as temporary as the rest.
  if (SCRATCH_FOLDERS.includes(folder)) return undefined;
  return home && [...ancestors(home)].some(matches) ? "home" : undefined;
}

/** `/usr` for `/usr/*`; any other path as it is. */
export function folderEmptiedBy(path: string): string {
  return EVERYTHING.test(path) ? folderEmptiedBy(path.replace(EVERYTHING, "") || "/") : path;
}

function matcherFor(pattern: string): (path: string) => boolean {
  if (!pattern.includes(WILDCARD)) return (path) => path === pattern;
  const source = pattern.replace(/(\uE001\*)+|\uE001(\?|\[[^/]*?\])|[^\w/]/g, (token, star, single) => {
    if (star) return "[^/]*";
    // Which characters a bracket stands for is not worked out: any might.
    return single ? "[^/]" : `\\${plain(token) || token}`;
  });
  const expression = new RegExp(`^${source}$`);
  return (path) => expression.test(path);
}
