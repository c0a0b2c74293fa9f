import { argvOf } from "../../command/launchers.ts";
import { isKnown, leadingEmptyVariable, plain } from "../../command/marks.ts";
import { resolvePath } from "../../command/trace/scope.ts";
import { findsEverything, rootsOf } from "./find.ts";
import type { Judged, Objection } from "./objection.ts";
import { folderEmptiedBy, type Place, placeOf } from "./places.ts";

const PLACES: Record<Place, string> = {
  root: "the whole file system",
  home: "a home folder",
  system: "a system folder",
};

/** Objections to deleting the root, a home folder or a system folder, or to a path that an empty variable moved. */
export function deletionObjections(invocation: Judged, home: string | undefined): Objection[] {
  if (invocation.remote) return [];
  const { targets, recursive } = deletionBy(invocation);
  return targets.flatMap((target): Objection[] => {
    if (plain(target) === "") return [];
    const path = resolvePath(invocation.cwd, target);
    const place = placeOf(path, home);
    const variable = leadingEmptyVariable(target);
    const hint = variable && `$${variable} is empty here. Set it in the same command, or write \${${variable}:?}.`;
    // Without -r, `rm /*` still takes the links /bin and /lib, and `rm /usr/bin/*` every program.
    if (place && (recursive || (place !== "home" && folderEmptiedBy(path) !== path))) {
      const advice = hint ?? "Name the exact files or subfolders to delete.";
      return [
        { rule: `guard.delete-${place}`, message: `This would delete ${plain(path)}, ${PLACES[place]}. ${advice}` },
      ];
    }
    // An agent's sandbox sets TMPDIR for the shell and not for the hook.
    const moved =
      hint && variable !== "TMPDIR" && recursive && plain(target).startsWith("/") && !isOrdinary(path, invocation.cwd);
    const shown = isKnown(path) ? plain(path) : "a path at the root of the file system";
    return moved ? [{ rule: "guard.empty-variable", message: `This would delete ${shown}, because ${hint}` }] : [];
  });
}

/** `$DESTDIR/tmp/build` means what it says when DESTDIR is empty. */
const isOrdinary = (path: string, cwd: string): boolean =>
  ["/tmp", cwd].some((folder) => path.startsWith(`${folder}/`) && folderEmptiedBy(path) !== folder);

function deletionBy(invocation: Judged): { targets: string[]; recursive: boolean } {
  const { program, args, parent, fedBy } = invocation;
  const argv = argvOf(invocation);
  if (program === "find") return { targets: findsEverything(args, "deletes") ? rootsOf(argv) : [], recursive: true };
  if (program !== "rm" && program !== "grm") return { targets: [], recursive: false };

  if (parent?.program === "xargs" && fedBy?.program === "find" && findsEverything(fedBy.args, "prints")) {
    return { targets: rootsOf(argvOf(fedBy)), recursive: true };
  }
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isOption = (arg: string, index: number): boolean => index <= end && /^-./.test(arg);
  const options = args.filter(isOption);
  return {
    targets: argv.slice(1).filter((arg, index) => !isOption(plain(arg), index)),
    recursive: options.some((option) => /^(-[a-zA-Z]*[rR]|--r)/.test(option)),
  };
}
