import { join } from "node:path";
import { parse, stringify, TomlError } from "smol-toml";
import { PROJECT_FOLDER } from "../src/config/files.ts";
import { PACK_NAMES } from "../src/config/guard.ts";
import { valueAt } from "../src/config/problems.ts";
import { configFolder } from "../src/system/folders.ts";
import { FileProblem, type FileText, type InstallTarget, type ManagedFile } from "./core/installer.ts";

/** For `rtk init --with`. Unlike a feature, it is a setting in the config, and holds for every agent. */
export const GUARD_PACKS = "guard-packs";

const SETTING = /^([ \t]*(?:guard\.)?packs[ \t]*=[ \t]*)\[[^\]]*\]/m;
const SETTING_LINE = new RegExp(`${SETTING.source}.*(\\r?\\n)?`, "m");
const TABLE_LINE = /^\uFEFF?[ \t]*\[[ \t]*guard[ \t]*\].*/m;

/** The packs are on unless the user's `packs` says otherwise, so there turning them on takes that setting out. */
export function guardPacksFile({ project, features }: InstallTarget): ManagedFile {
  const wanted = project ? PACK_NAMES : features?.[GUARD_PACKS] === false ? [] : undefined;
  return {
    path: join(project ? join(project, PROJECT_FOLDER) : configFolder(), "config.toml"),
    role: "guard packs",
    install: (current = "") => withPacks(current, wanted),
    remove: (current, original) => withPacks(current, packsIn(original)),
    manual: project ? `[guard]\npacks = ${toList(PACK_NAMES)}\n` : "# Take out guard.packs, if it is there.\n",
  };
}

const toList = (packs: readonly unknown[] | undefined): string =>
  packs ? `[${packs.map((name) => JSON.stringify(name)).join(", ")}]` : "";

function packsIn(text: FileText): unknown[] | undefined {
  const packs = valueAt(read(text ?? ""), ["guard", "packs"]);
  return packs === undefined ? undefined : [packs].flat();
}

/** Edits the text, which keeps its comments, and takes the first edit that changes this setting and no other. */
function withPacks(text: string, packs: readonly unknown[] | undefined): string {
  const list = toList(packs);
  if (toList(packsIn(text)) === list) return text;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const edits = [
    packs ? text.replace(SETTING, (_, start) => start + list) : text.replace(SETTING_LINE, ""),
    text.replace(TABLE_LINE, (header) => `${header}${eol}packs = ${list}`),
    `${text}${text && eol}[guard]${eol}packs = ${list}${eol}`,
    text.replace(/^\uFEFF?/, (mark) => `${mark}guard.packs = ${list}${eol}`),
  ];
  const edited = edits.find((edit) => {
    try {
      return toList(packsIn(edit)) === list && otherSettings(edit) === otherSettings(text);
    } catch {
      return false;
    }
  });
  if (edited === undefined)
    throw new FileProblem(
      `rtk cannot edit it as it is written; ${packs ? `set guard.packs = ${list}` : "take out guard.packs"} by hand`,
    );
  return edited;
}

function otherSettings(text: string): string {
  const { guard, ...others } = read(text);
  return stringify({ ...others, guard: { ...Object(guard), packs: undefined } });
}

function read(text: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw error instanceof TomlError ? new FileProblem(error.message.split("\n")[0] ?? "", error.line) : error;
  }
}
