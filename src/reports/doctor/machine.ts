import { join } from "node:path";
import { realPath } from "../../../init/core/plan.ts";
import { rtksOnPath, startsThisRtk } from "../../../init/core/target.ts";
import { isOn } from "../../config/config.ts";
import { readConfigFolder } from "../../config/files.ts";
import { projectFiles, readPins, whyIgnored } from "../../config/trust.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../store/location.ts";
import { messageOf } from "../../system/errors.ts";
import { configFolder, dataFolder } from "../../system/folders.ts";
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "../../system/fs.ts";
import { checkFile } from "../config-check.ts";
import { error, type Finding, warning } from "./finding.ts";

/** What bears on every agent. */
export function examineMachine(cwd: string): Finding[] {
  return [...checkPath(), ...checkSwitches(), ...checkStore(), ...checkConfig(cwd)];
}

/** A copy counts, as the plugin carries one, and so does a package manager's script on the PATH. */
export function isThisProgram(path: string): boolean {
  if (realPath(path) === realPath(process.execPath)) return true;
  const sameSize = statSync(path).size === statSync(process.execPath).size;
  if (sameSize && readFileSync(path).equals(readFileSync(process.execPath))) return true;
  return rtksOnPath().includes(path) && startsThisRtk(path);
}

function checkPath(): Finding[] {
  const found = rtksOnPath();
  if (found.length === 0) {
    const problem = `rtk is not on the PATH, so an agent may not find "rtk recall".`;
    return [warning({ problem, fix: `Link ${process.execPath} into a folder on the PATH.` })];
  }
  // An agent's shell may order the PATH in another way, so one that comes later counts too.
  return [...Map.groupBy(found, realPath).values()].flatMap(([path = ""]) => {
    if (isThisProgram(path)) return [];
    const problem = `a second rtk is on the PATH${path === found[0] ? ", and comes first" : ""}: ${path}`;
    return error({ problem, fix: `Remove or rename it. This one is ${process.execPath}.` });
  });
}

function checkSwitches(): Finding[] {
  const { RTK_HOOK_ENABLED, RTK_DISABLED } = process.env;
  const switches = [
    ["RTK_HOOK_ENABLED", "the hook", !isOn(RTK_HOOK_ENABLED || "1")],
    ["RTK_DISABLED", "compaction", isOn(RTK_DISABLED)],
  ] as const;
  return switches.flatMap(([name, what, isOff]) =>
    isOff ? error({ problem: `${name} switches ${what} off.`, fix: "Unset it where you start the agent." }) : [],
  );
}

function checkStore(): Finding[] {
  const folder = dataFolder();
  try {
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    const trial = join(folder, `trial-${process.pid}`);
    try {
      writeFileSync(trial, "\n", { mode: OWNER_ONLY_FILE });
    } finally {
      rmSync(trial, { force: true });
    }
    for (const area of readdirSync(folder)) accessSync(join(folder, area), constants.W_OK);
    return [];
  } catch (cause) {
    const problem = `the store ${folder} is not writable, so data goes to a temporary folder at best (${messageOf(cause)}).`;
    return [error({ problem, fix: "Make it yours and writable, or set XDG_DATA_HOME to a folder that is." })];
  }
}

function checkConfig(cwd: string): Finding[] {
  const fix = "Correct the file, and check it with: rtk config";
  try {
    const pins = readPins();
    const files = [...readConfigFolder(configFolder(), "user"), ...projectFiles(cwd)];
    return files.flatMap((file) => {
      const ignored = whyIgnored(file, pins);
      if (ignored) {
        // Not to trust a project is a choice. A file that has changed has lost rules that the user relied on.
        const level = file.path in pins ? error : warning;
        return level({ problem: `${file.path}: ${ignored}.`, fix: "Read it, then run: rtk trust" });
      }
      const { messages, faults } = checkFile(file);
      return messages.length > 0 ? (faults > 0 ? error : warning)({ problem: messages.join("\n"), fix }) : [];
    });
  } catch (cause) {
    return [error({ problem: messageOf(cause), fix })];
  }
}
