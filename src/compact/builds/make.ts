import type { FormatStep } from "../core/format.ts";
import { omittingRepeatsOf } from "../parts/repeated-blocks.ts";
import { at, formatOf, omitting } from "../parts/steps.ts";

const COMPILE =
  /^(?:libtool: compile: {1,2}|ccache )?(?:[\w./-]{0,200}[/-])?(?:cc|gcc|clang|[cg]\+\+|clang\+\+)(?:-\d+)? (?:.{0,4000} )?-c /;
const DIRECTORY = /^g?make(?:\[\d+\])?: (Entering|Leaving) directory [`'](.+)'$/;
const OWN_FILE = / [^ -][^ ]*\.(?:[cmoSsd]|cc|cpp|cxx|mm|lo|obj|Tpo)(?= |$)/g;
const SHOWS_COMMANDS =
  /^(?:-[a-zA-Z]{0,3}[nd][a-zA-Z]{0,3}|--(?:dry-run|just-print|recon|trace|debug.*|verbose)|V(?:ERBOSE)?=1)$/;

/** What make itself prints: the commands that it runs and the folders that it enters. */
export const make = formatOf("make", [COMPILE, DIRECTORY], (call) =>
  call?.args.some((arg) => SHOWS_COMMANDS.test(arg))
    ? []
    : [
        omittingRepeatsOf(COMPILE, flagsOf),
        droppingNeedlessDirectories(),
        omitting(/^g?make\[\d+\]: Nothing to be done for [`'][^']+'\.$/),
      ],
);

/** Each way of calling the compiler is shown once, so the flags of a file that fails are always in sight. */
const flagsOf = (command: string): string => command.replace(OWN_FILE, "");

/** Paths in messages are relative to the current folder, so a line stays if it changes that. */
function droppingNeedlessDirectories(): FormatStep {
  const entered: string[] = [];
  return at(DIRECTORY, (page) => {
    const [, verb, folder = ""] = DIRECTORY.exec(page.line) ?? [];
    if (verb === "Leaving" && entered.at(-1) === folder) entered.pop();
    const changesFolder = entered.at(-1) !== folder;
    if (verb === "Entering") entered.push(folder);
    if (changesFolder) page.keep();
    else page.drop();
  });
}
