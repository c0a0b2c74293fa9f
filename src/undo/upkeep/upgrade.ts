import { keyOf } from "../../store/location.ts";
import type { Engine } from "../../store/migrate/engine.ts";
import { childOf, nameWithin } from "../../system/disk-path.ts";
import { isWithin } from "../../system/folders.ts";
import { entryAt } from "../disk.ts";
import { Git, repositoryAt } from "../git/client.ts";
import { isOperationFile } from "../git/git-files.ts";
import { projectOf } from "../projects.ts";
import { Repositories } from "../state/repositories.ts";

/** Answers the migration's questions about projects as they are now. */
export const ENGINE: Engine = {
  projectOf,
  isOperationFile,

  ignoredAmong(root, paths) {
    const places = repositoryAt(root);
    const names = paths.flatMap((path) => (path !== root && isWithin(path, root) ? nameWithin(path, root) : []));
    if (!places || names.length === 0) return new Set();
    const ignored = new Git(places).attempt(["check-ignore", "--no-index", "-z", "--stdin"], {
      input: names.map((name) => `./${name}\0`).join(""),
    });
    return new Set(ignored?.split("\0").map((name) => childOf(root, name.slice("./".length))));
  },

  sharedPartOf(workTree) {
    const commonDir = repositoryAt(workTree)?.commonDir;
    const identity = commonDir && entryAt(childOf(commonDir, "objects")).identity;
    return commonDir && identity ? { commonDir, keptObjects: keyOf(identity) } : undefined;
  },

  repositoryNow(root, writer) {
    const repositories = Repositories.afresh(root, writer);
    repositories.enter(root);
    const [[state], [entered]] = [repositories.states([]), repositories.entered];
    return state && entered && { state, identity: entryAt(entered.places.gitDir).identity };
  },
};
