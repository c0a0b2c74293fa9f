import type { Find } from "../../command/effects/find.ts";
import { effectOf } from "../../command/effects.ts";
import { asIfEmpty, asIfSet, isKnown, leadingEmptyVariable, plain, WILDCARD } from "../../command/marks.ts";
import { resolvePath } from "../../command/trace/scope.ts";
import { findsEverything, keepsRoots } from "./find.ts";
import type { CheckedCall, Denial } from "./match.ts";
import { folderEmptiedBy, type Protection, protectionOf } from "./protected-folders.ts";

const FOLDER_NAMES: Record<Protection, string> = {
  root: "a whole file system",
  home: "a home folder",
  system: "a system folder",
};

/** Denials of deleting the root, a home folder or a system folder, or to a path that an empty variable moved. */
export function deletionDenials(invocation: CheckedCall, home: string | undefined): Denial[] {
  if (invocation.remote) return [];
  const { targets, recursive } = deletionBy(invocation);
  const check = (target: string, state: string): Denial | undefined => {
    if (plain(target) === "") return undefined;
    const path = resolvePath(invocation.cwd, target);
    const protection = protectionOf(path, home);
    const variable = leadingEmptyVariable(target);
    const hint = variable && `$${variable} ${state}. Set it in the same command, or write \${${variable}:?}.`;
    // Without -r, `rm /*` still takes the links /bin and /lib, and `rm /usr/bin/*` every program.
    if (protection && (recursive || (protection !== "home" && folderEmptiedBy(path) !== path))) {
      const advice = hint ?? "Name the exact files or subfolders to delete.";
      const message = `This would delete ${plain(path)}, ${FOLDER_NAMES[protection]}. ${advice}`;
      return { rule: `guard.delete-${protection}`, message };
    }
    // An agent's sandbox sets TMPDIR for the shell and not for the hook.
    const moved =
      hint && variable !== "TMPDIR" && recursive && plain(target).startsWith("/") && !isOrdinary(path, invocation.cwd);
    const shown = isKnown(path) ? plain(path) : "a path at the root of the file system";
    return moved ? { rule: "guard.empty-variable", message: `This would delete ${shown}, because ${hint}` } : undefined;
  };
  return targets.flatMap(
    (target) =>
      check(asIfSet(target), "is empty here") ??
      check(asIfEmpty(target), "is set on only one branch, and may be empty") ??
      [],
  );
}

/** `$DESTDIR/tmp/build` means what it says when DESTDIR is empty. */
const isOrdinary = (path: string, cwd: string): boolean =>
  ["/tmp", cwd].some((folder) => path.startsWith(`${folder}/`) && folderEmptiedBy(path) !== folder);

function deletionBy(invocation: CheckedCall): { targets: string[]; recursive: boolean } {
  const { parent, fedBy } = invocation;
  const effect = effectOf(invocation);
  if (effect.kind === "find") return { targets: foundBy(effect, "deletes"), recursive: true };
  if (effect.kind === "sync" && effect.host === undefined)
    return { targets: effect.mirrors.map(allIn), recursive: true };
  if (effect.kind !== "remove" || !effect.takesFiles) return { targets: [], recursive: false };
  const source = parent && fedBy && effectOf(parent).kind === "xargs" ? effectOf(fedBy) : undefined;
  const found = source?.kind === "find" ? foundBy(source, "prints") : [];
  if (found.length > 0) return { targets: found, recursive: true };
  return { targets: effect.paths, recursive: effect.takesFolders === "all" };
}

const allIn = (folder: string): string =>
  plain(folder) === "" ? folder : `${folder}${plain(folder).endsWith("/") ? "" : "/"}${WILDCARD}*`;

function foundBy(find: Find, action: "deletes" | "prints"): string[] {
  if (!findsEverything(find, action)) return [];
  return keepsRoots(find) ? find.roots.map(allIn) : find.roots;
}
