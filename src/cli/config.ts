import type { Command } from "commander";
import { applyFile } from "../config/apply.ts";
import { DEFAULT_CONFIG } from "../config/config.ts";
import { readConfigFolder } from "../config/files.ts";
import { printConfig, visible } from "../config/print.ts";
import { projectFiles, readPins, whyIgnored } from "../config/trust.ts";
import { checkFile } from "../reports/config-check.ts";
import { UserError } from "../system/errors.ts";
import { configFolder } from "../system/folders.ts";
import { listPacks, unknownRules } from "./guard-packs.ts";

export function addConfig(program: Command): void {
  program
    .command("config")
    .description("show the settings in force here, check the config files and run their examples")
    .addHelpText("after", "\nExample:\n  rtk config")
    .action(showConfig);
}

async function showConfig(): Promise<void> {
  const pins = readPins();
  const own = readConfigFolder(configFolder(), "user");
  const files = [...own, ...projectFiles(process.cwd())];
  if (own.length === 0) console.log(`# ${configFolder()}/config.toml: not there, so the defaults apply`);
  let [config, faults] = [DEFAULT_CONFIG, 0];
  for (const file of files) {
    const findings = checkFile(file);
    const ignored = whyIgnored(file, pins);
    const passed = findings.examplesPassed > 0 ? `; examples passed: ${findings.examplesPassed}` : "";
    console.log(visible(`# ${file.path}: ${ignored ?? "read"}${passed}`));
    for (const message of findings.messages) console.error(visible(message));
    if (!ignored) config = applyFile(config, file).config;
    faults += findings.faults;
  }
  console.log(`\n${visible(printConfig(config).trimEnd())}`);
  console.log(`\n${listPacks(config.guard)}`);
  for (const id of unknownRules(config.guard.disabled))
    console.error(visible(`warning: guard.disable: no pack has the rule ${id}`));
  if (faults > 0) throw new UserError(`${faults} ${faults === 1 ? "fault" : "faults"} in the config`);
}
