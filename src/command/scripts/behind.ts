import { posix } from "node:path";
import { ancestors } from "../../system/folders.ts";
import { baseName } from "../call.ts";
import { shellScriptsIn } from "../code/commands.ts";
import { effectOf } from "../effects.ts";
import { argvOf } from "../launchers.ts";
import { type FilePlace, type Invocation, type Line, parentsOf, type Surroundings } from "../line.ts";
import { isKnown, listingIn, listingMark, MAX_LISTINGS, plain, UNKNOWN } from "../marks.ts";
import { readLine } from "../read.ts";
import type { Lookahead, Script } from "../trace/lookahead.ts";
import { resolvePath, type Scope, type Variables } from "../trace/scope.ts";
import { launcherVariable } from "./env-files.ts";
import { type FileSource, LineFiles } from "./files.ts";
import { justScripts } from "./just.ts";
import { makeScripts } from "./make.ts";
import { packageScripts } from "./packages.ts";
import { shellScripts } from "./shell.ts";

/** A line whose invocations include those of the scripts that it runs. */
export interface LineWithScripts extends Line {
  files: LineFiles;
  /** The last stage of the listing, such as `ps aux | grep node`, whose output a word holds. */
  listingOf(word: string): Invocation | undefined;
  /** All that a command starts, directly or not. */
  startedBy(invocation: Invocation): Invocation[];
}

/** A package script may start a recipe, and that a script. These two limits also end scripts that call themselves. */
const MAX_LEVELS = 8;
const MAX_SCRIPTS = 1000;
/** Programs that print the ids of processes or containers. */
const LISTERS = /^(ps|pgrep|pidof|lsof|docker|podman|nerdctl)$/;

export function readWithScripts(
  text: string,
  cwd: string,
  environment: Variables | undefined,
  disk: FileSource,
): LineWithScripts {
  const reader = new ScriptReader(new LineFiles(disk));
  const listingOf = (word: string): Invocation | undefined => reader.listings.get(listingIn(word) ?? "");
  const line = readLine(text, cwd, environment, reader);
  // What a command starts is listed right after it.
  const startedBy = (parent: Invocation): Invocation[] => {
    const start = line.invocations.indexOf(parent) + 1;
    const isInside = (other: Invocation | undefined): boolean => !!other && parentsOf(other).includes(parent);
    let end = start;
    while (isInside(line.invocations[end])) end++;
    return line.invocations.slice(start, end);
  };
  return { ...line, files: reader.files, listingOf, startedBy };
}

class ScriptReader implements Lookahead {
  readonly listings = new Map<string, Invocation>();
  private scripts = 0;

  constructor(readonly files: LineFiles) {}

  surroundingsOf(
    invocation: Invocation,
    scope: Scope,
    place: Pick<Surroundings, "isInScript" | "origin">,
  ): Surroundings {
    const { launchers, folders, remote } = invocation;
    const workdirs = launchers.flatMap(({ options }) => options.get("workdir") ?? []);
    const folder = [...folders, ...workdirs].reduce(resolvePath, scope.cwd);
    const [moment, shell] = [this.files.now, scope.childShell([])];
    const readText = (word: string): string | undefined => this.files.textOf(resolvePath(scope.cwd, word), moment);
    return {
      ...place,
      folder,
      variable: (name) => launcherVariable(invocation, name, remote ? undefined : shell.get(name), readText),
      open: (word) =>
        remote && (word.startsWith("/") || !hasOurFiles(invocation))
          ? []
          : this.files.open(resolvePath(folder, word), moment),
    };
  }

  scriptsOf(invocation: Invocation): Script[] {
    const { surroundings, remote } = invocation;
    if (!surroundings || this.scripts > MAX_SCRIPTS || parentsOf(invocation).length >= MAX_LEVELS) return [];
    const files = remote && !hasOurFiles(invocation) ? undefined : this.files;
    const scripts = [
      ...shellScripts(invocation, surroundings),
      ...shellScriptsIn(invocation, surroundings),
      ...(files
        ? [packageScripts, makeScripts, justScripts].flatMap((find) => find(invocation, surroundings, files))
        : []),
    ].slice(0, MAX_SCRIPTS);
    this.scripts += scripts.length;
    return scripts;
  }

  originOf(code: string): FilePlace | undefined {
    const wanted = code.trimEnd();
    const file = [...this.files.opened.values()].find(({ text }) => wanted !== "" && text.trimEnd() === wanted);
    return file && { file: file.path, line: 1 };
  }

  outputOf(invocation: Invocation, assumed: string): string {
    const { program, input, cwd, remote } = invocation;
    const operands = argvOf(invocation)
      .slice(1)
      .filter((word) => !word.startsWith("-"));
    if (!remote) this.noteFilesOf(invocation);
    if (program === "cat" && operands.length > 0 && !remote) {
      return operands.map((word) => this.contentOf(resolvePath(cwd, word))).join("");
    }
    if (program === "git" && operands.join() === "rev-parse" && invocation.args.includes("--show-toplevel")) {
      const isRoot = (folder: string): boolean =>
        [".git/HEAD", ".git"].some((name) => this.files.textOf(`${folder}/${name}`));
      return ancestors(cwd).find(isRoot) ?? assumed;
    }
    // These change a word here and there, and hand on the rest.
    if (
      program === "envsubst" ||
      (program === "sed" && operands.length === 1 && operands[0]?.startsWith("s") && !listingIn(input))
    )
      return input;
    const isListing = LISTERS.test(program) || this.listings.has(listingIn(input) ?? "");
    if (!isListing || this.listings.size >= MAX_LISTINGS) return assumed;
    const mark = listingMark(this.listings.size);
    this.listings.set(mark, invocation);
    return mark;
  }

  contentOf(path: string): string {
    return this.files.contentOf(path);
  }

  noteWrite(path: string, text: string, appends: boolean): void {
    this.files.noteWrite(path, text, appends);
  }

  private noteFilesOf(invocation: Invocation): void {
    const { program, args, input, cwd } = invocation;
    const effect = effectOf(invocation);
    if (program === "tee" && effect.kind === "overwrite") {
      const appends = args.some((arg) => arg === "-a" || arg === "--append");
      for (const path of effect.paths) this.noteWrite(resolvePath(cwd, path), input, appends);
    }
    if ((effect.kind !== "copy" && effect.kind !== "move") || effect.sources.length !== 1) return;
    const [source = UNKNOWN] = effect.sources;
    const text = isKnown(source) ? this.files.textOf(resolvePath(cwd, source)) : undefined;
    const intoFolder = effect.targetIsFolder || /(^|\/)\.*$/.test(plain(effect.target));
    const target = intoFolder ? posix.join(effect.target, baseName(source)) : effect.target;
    if (text !== undefined) this.noteWrite(resolvePath(cwd, target), text, false);
  }
}

/** A service of the project's Compose file usually has the project's files in its folder. */
const hasOurFiles = (invocation: Invocation): boolean =>
  [invocation, ...parentsOf(invocation)].some(({ launchers }) =>
    launchers.some(({ program, args }) => program.endsWith("-compose") || args.includes("compose")),
  ) && !parentsOf(invocation).some(({ program }) => program === "ssh");
