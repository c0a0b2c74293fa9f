import { baseName } from "../call.ts";
import { hasAny, readArguments } from "../flags.ts";
import { plain, UNKNOWN, WILDCARD } from "../marks.ts";

/** What an `rsync --delete` removes. */
export interface Sync {
  kind: "sync";
  /** The folders in which it removes whatever its source lacks. */
  mirrors: string[];
  /** The machine that they are on, unless it is this one. */
  host: string | undefined;
  /** It moves aside what it removes. */
  keepsBackup: boolean;
}

const WITH_VALUE =
  "rsh e, filter f, temp-dir T, block-size B, remote-option M, exclude, exclude-from, include, include-from, files-from, rsync-path, chmod, chown, backup-dir, suffix, link-dest, copy-dest, compare-dest, partial-dir, log-file, out-format, info, bwlimit, timeout, port, max-size, min-size, max-delete";
const OPTIONS = [
  ...["dry-run n", "relative R", "backup b", "partial"],
  ...WITH_VALUE.split(", ").map((name) => `${name}=`),
];

export function readRsync(args: readonly string[]): Sync {
  const read = readArguments(args, { options: OPTIONS });
  const deletes = [...read.options.keys()].some((name) =>
    /^del(ete(-(before|during|delay|after|excluded))?)?$/.test(name),
  );
  const takesOnlyIncluded =
    read.options.get("exclude")?.some((pattern) => plain(pattern) === "*") && !hasAny(read, "delete-excluded");
  const [, host, path = ""] = /^(?:([^/]*?):)?(.*)/s.exec(read.operands.at(-1) ?? "") ?? [];
  const destination = host === undefined ? path : path || ".";
  const spares = !deletes || takesOnlyIncluded || hasAny(read, "dry-run", "list-only", "files-from");
  const mirrors = (spares || plain(destination) === "" ? [] : read.operands.slice(0, -1)).map((source) => {
    const from = source.includes(WILDCARD) ? UNKNOWN : plain(source).replace(/^[^/]*:/, "");
    // `build/` is copied onto the destination itself, and `build` onto a folder of that name in it.
    return `${destination}/${hasAny(read, "relative") ? from.replace(/^.*\/\.\//, "") : baseName(from)}`;
  });
  return { kind: "sync", mirrors, host, keepsBackup: hasAny(read, "backup", "backup-dir") };
}
