import { effectOf } from "../../command/effects.ts";
import { argvOf, isBehind, readArgv } from "../../command/launchers.ts";
import { readLine } from "../../command/read.ts";
import { type Bytes, follow, toText } from "../../system/byte-paths.ts";
import { quote } from "../../system/quote.ts";
import { mayDestroy } from "../forms.ts";
import { findLoss } from "./find.ts";
import { gitLoss } from "./git.ts";
import { lineLoss } from "./line.ts";
import { type Loss, NO_LOSS, type Site } from "./loss.ts";
import { overwriteLoss } from "./overwrite.ts";
import { removeLoss } from "./remove.ts";
import { xargsLoss } from "./xargs.ts";

/** What a command would destroy, judged on its expanded arguments and the real folder. Nothing is changed. */
export function lossOf(argv: readonly Bytes[], outer: Site): Loss {
  const call = readArgv(argv);
  const { program, args, folders, assignments } = call;
  const cwd = folders.reduce<Bytes | undefined>((from, folder) => from && follow(from, folder), outer.cwd);
  if (!cwd || isBehind(call, "remote")) return NO_LOSS;
  outer.inspect([program, ...args], cwd);
  const site = { ...outer, cwd, assignments: [...outer.assignments, ...assignments] };
  if (program === "git") return gitLoss(args, site);
  const effect = effectOf(call);
  switch (effect.kind) {
    case "remove":
      return removeLoss(effect, cwd);
    case "move":
    case "copy":
      return overwriteLoss(effect, cwd);
    case "permissions": {
      // Of a tracked file's permissions, git sees only whether it may be run.
      const paths = effect.of === "mode" ? effect.paths.flatMap((path) => follow(cwd, path) ?? []) : [];
      return { files: paths.map((path) => ({ path, isOptional: true })) };
    }
    case "find":
      return findLoss(program, effect, site, lossOf);
    case "xargs":
      return xargsLoss(effect, site, lossOf);
    default:
      return mayDestroy(call)
        ? lineLoss(
            readLine(
              [...site.assignments, ...argvOf(call)]
                .map(toText)
                .map((word, at) =>
                  at < site.assignments.length ? word.replace(/=(.*)/s, (_, value) => `=${quote(value)}`) : quote(word),
                )
                .join(" "),
              toText(cwd),
              process.env,
            ),
            site,
            lossOf,
          )
        : NO_LOSS;
  }
}
