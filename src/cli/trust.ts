import { dirname } from "node:path";
import { writeFileSync } from "atomically";
import { type Command, Option } from "commander";
import { visible } from "../config/print.ts";
import { hashOf, type Pins, pinsPath, projectFiles, projectPaths, readPinnedFile, readPins } from "../config/trust.ts";
import { checkFile } from "../reports/config-check.ts";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../store/location.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { mkdirSync } from "../system/fs.ts";

export function addTrust(program: Command): void {
  program
    .command("trust")
    .description("let this project's .rtk/ files count, for as long as their content stays the same")
    .option("--revoke", "stop trusting this project's files")
    .addOption(new Option("--list", "list every trusted file").conflicts("revoke"))
    .addHelpText("after", "\nExamples:\n  rtk trust\n  rtk trust --revoke")
    .action((options: { revoke?: boolean; list?: boolean }) => {
      (options.list ? list : options.revoke ? revoke : trust)(readPins());
    });
}

function trust(pins: Pins): void {
  const found = projectFiles(process.cwd());
  const files = found.filter(({ path }) => dirname(path) === dirname(found.at(-1)?.path ?? ""));
  if (files.length === 0) throw new UserError("no .rtk/filters.toml or .rtk/config.toml here or in a folder above");
  const findings = files.map(checkFile);
  for (const message of findings.flatMap(({ messages }) => messages)) console.error(visible(message));
  if (findings.some(({ faults }) => faults > 0)) throw new UserError("nothing was trusted; mend the faults first");
  writePins({ ...pins, ...Object.fromEntries(files.map((file) => [file.path, hashOf(file)])) });
  for (const file of files) {
    const content = file.text.trimEnd().replace(/^/gm, "  ");
    console.log(visible(`Trusted ${file.path} (sha256 ${hashOf(file).slice(0, 12)}):\n${content}\n`));
  }
  console.log("Any change to a file ends its trust. To end it now: rtk trust --revoke");
}

function revoke(pins: Pins): void {
  const here = projectPaths(process.cwd()).filter((path) => path in pins);
  const paths = here.filter((path) => dirname(path) === dirname(here.at(-1) ?? ""));
  if (paths.length === 0) console.log("Nothing is trusted here.");
  else writePins(Object.fromEntries(Object.entries(pins).filter(([path]) => !paths.includes(path))));
  for (const path of paths) console.log(visible(`No longer trusted: ${path}`));
}

function list(pins: Pins): void {
  if (Object.keys(pins).length === 0) console.log("Nothing is trusted.");
  for (const [path, hash] of Object.entries(pins)) {
    const file = readPinnedFile(path);
    console.log(visible(`${file ? (hashOf(file) === hash ? "trusted" : "changed") : "missing"}  ${path}`));
  }
}

function writePins(pins: Pins): void {
  try {
    mkdirSync(dirname(pinsPath()), { recursive: true, mode: OWNER_ONLY_FOLDER });
    writeFileSync(pinsPath(), `${JSON.stringify(pins, null, 2)}\n`, { mode: OWNER_ONLY_FILE });
  } catch (error) {
    throw new UserError(`cannot write ${pinsPath()}: ${messageOf(error)}`);
  }
}
