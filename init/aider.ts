import { join } from "node:path";
import { readLine } from "../src/command/read.ts";
import { insertAt, splice } from "../src/command/splice.ts";
import { DEFAULT_CONFIG } from "../src/config/config.ts";
import { coverageOf } from "../src/policy/coverage.ts";
import { homeFolder } from "../src/system/folders.ts";
import { existsSync } from "../src/system/fs.ts";
import { quote } from "../src/system/quote.ts";
import type { FileText, Installer, InstallTarget } from "./core/installer.ts";
import { readContent } from "./core/plan.ts";
import { ownFile, typedInstructions } from "./core/text-files.ts";
import { addItem, mapStrings, removeItem, stringsAt } from "./core/yaml-text.ts";

const COMMAND_KEYS = ["test-cmd", "lint-cmd"];
/** Runs the command behind it through rtk, or by itself once rtk is gone. It reads the same in sh, zsh and fish. */
const launcher = (isThere: string): string => `sh -c '${isThere} && exec "$0" run -- "$@"; exec "$@"' `;
const BY_PATH = launcher('[ -x "$0" ]');
const BY_NAME = launcher('command -v "$0" >/dev/null');
const NOTES = ".aider.rtk.md";
const SHELL_WORD = /^(?:[^\s'"\\]|\\.|'[^']*'|"(?:\\.|[^"\\])*")+ /;
/** A lint command may start with the language that it is for. */
const LANGUAGE = /^[a-z]+:\s*/;

const settingsPath = ({ project }: InstallTarget): string => join(project ?? homeFolder(), ".aider.conf.yml");

export const aider: Installer = {
  title: "aider",
  usedIfExists: () => join(homeFolder(), ".aider"),
  files(target) {
    const notes = ownFile(join(target.project ?? homeFolder(), NOTES), "instructions", typedInstructions(target));
    const listed = target.project ? NOTES : notes.path;
    const launch = `${target.project ? BY_NAME : BY_PATH}${quote(target.rtk)} `;
    const install = (current: FileText): string => {
      const text = mapCommands(current ?? "", (line) => wrap(unwrap(line), launch));
      const renamed = mapStrings(text, "read", (path) => (path.endsWith(`/${NOTES}`) && target.project ? NOTES : path));
      return target.hookOnly ? text : addItem(renamed, "read", listed);
    };
    const remove = (current: string, original: FileText): FileText => {
      const text = [listed, notes.path].reduce(
        (rest, path) => removeItem(rest, "read", path, original),
        mapCommands(current, unwrap, original),
      );
      return text === "" && current !== "" && original === undefined ? undefined : text;
    };
    const manual = install("test-cmd: pytest\n");
    const settings = { path: settingsPath(target), role: "settings", install, remove, manual };
    if (!target.hookOnly) return [settings, notes];
    // aider refuses an empty settings file.
    return existsSync(settings.path) ? [settings] : [];
  },
  limit: "it has no hooks, so there is no guard and no undo. Its test-cmd and lint-cmd are compacted.",
  todo(target) {
    const path = settingsPath(target);
    const lines = COMMAND_KEYS.flatMap((key) => stringsAt(readContent(path) ?? "", key));
    const programs = lines.flatMap((line) =>
      line
        .split(BY_PATH)
        .slice(1)
        .map((rest) => readLine(rest).commands[0]?.words[0]?.value ?? ""),
    );
    const gone = programs.find((program) => !existsSync(program));
    if (gone)
      return [
        { problem: `${path} names an executable that is missing: ${gone}`, fix: "Run rtk init for aider again." },
      ];
    if (lines.some((line) => unwrap(line) !== line)) return [];
    return [
      {
        problem: `${path} has no test-cmd or lint-cmd that rtk compacts.`,
        fix: "Add one, and run rtk init for aider again.",
      },
    ];
  },
};

function mapCommands(text: string, change: (line: string) => string, original?: FileText): string {
  return COMMAND_KEYS.reduce((result, key) => {
    const changeCommand = (value: string): string => {
      const language = (key === "lint-cmd" && LANGUAGE.exec(value)?.[0]) || "";
      return language + change(value.slice(language.length));
    };
    return mapStrings(result, key, changeCommand, original);
  }, text);
}

function wrap(line: string, launch: string): string {
  const read = readLine(line);
  if (read.problem) return line;
  const edits = read.commands.flatMap((command) => {
    const coverage = coverageOf(command, read, DEFAULT_CONFIG);
    return coverage.covered ? [insertAt(command.words[coverage.index]?.start ?? 0, launch)] : [];
  });
  return splice(line, edits);
}

function unwrap(line: string): string {
  const [first, ...rest] = line.replaceAll(BY_NAME, () => BY_PATH).split(BY_PATH);
  return first + rest.map((part) => part.replace(SHELL_WORD, "")).join("");
}
