import { readLine } from "../../command/read.ts";
import { compactionIsOff, loadConfig } from "../../config/load.ts";
import { functionsFor, modelsCommand } from "../../policy/shell-functions.ts";
import { withSourcedFiles } from "../../policy/sourced.ts";
import { runsInBackground } from "../../store/background.ts";
import { logError } from "../../store/error-log.ts";
import { rtkWords } from "../../system/self.ts";
import { readSourcedFile } from "../sourced-file.ts";
import { functionDefinitions, ownNameDefinition, withoutLoader } from "./templates.ts";

/** `rtk shell-functions LINE`: prints the functions for one run of the agent's shell, or nothing if anything fails. */
export async function printShellFunctions(shellLine: string): Promise<void> {
  try {
    const text = modelsCommand(withoutLoader(shellLine));
    const { usual, absolute } = rtkWords();
    if (usual !== "rtk" && (text === "" || text.includes("rtk"))) console.log(ownNameDefinition(absolute));

    const config = await loadConfig(process.cwd());
    if (compactionIsOff(config) || config.route === "rewrite") return;
    const code = withSourcedFiles(readLine(text, process.cwd(), process.env), (path) => {
      const file = readSourcedFile(path);
      return file && withoutLoader(file);
    });
    const functions = functionsFor(code, config);
    if (functions && !runsInBackground(text)) console.log(functionDefinitions(absolute, functions));
  } catch (error) {
    // The command then runs as typed.
    logError("defining shell functions", error);
  }
}
