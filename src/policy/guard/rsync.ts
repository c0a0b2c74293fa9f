import { baseName } from "../../command/call.ts";
import { hasAny, readArguments } from "../../command/flags.ts";
import { plain, UNKNOWN, WILDCARD } from "../../command/marks.ts";

const WITH_VALUE =
  "rsh e, filter f, temp-dir T, block-size B, remote-option M, exclude, exclude-from, include, include-from, files-from, rsync-path, chmod, chown, backup-dir, suffix, link-dest, copy-dest, compare-dest, partial-dir, log-file, out-format, info, bwlimit, timeout, port, max-size, min-size, max-delete";
const OPTIONS = [
  ...["dry-run n", "relative R", "backup b", "partial"],
  ...WITH_VALUE.split(", ").map((name) => `${name}=`),
];

/** The folders on this machine in which an `rsync --delete` removes whatever its source lacks. */
export function foldersEmptiedByRsync([, ...args]: readonly string[]): string[] {
  const read = readArguments(args, { options: OPTIONS });
  const deletes = [...read.options.keys()].some((name) =>
    /^del(ete(-(before|during|delay|after|excluded))?)?$/.test(name),
  );
  const takesOnlyIncluded =
    read.options.get("exclude")?.some((pattern) => plain(pattern) === "*") && !hasAny(read, "delete-excluded");
  const destination = read.operands.at(-1) ?? "";
  if (!deletes || takesOnlyIncluded || hasAny(read, "dry-run", "list-only", "files-from")) return [];
  if (plain(destination) === "" || /^[^/]*:/.test(destination)) return [];
  return read.operands.slice(0, -1).map((source) => {
    const path = source.includes(WILDCARD) ? UNKNOWN : plain(source).replace(/^[^/]*:/, "");
    // `build/` is copied onto the destination itself, and `build` onto a folder of that name in it.
    return `${destination}/${hasAny(read, "relative") ? path.replace(/^.*\/\.\//, "") : baseName(path)}`;
  });
}
