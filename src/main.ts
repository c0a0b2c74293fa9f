import { wrappedProgram } from "./cli/names.ts";

// All but the last run around the commands that an agent types, so each loads only its own code.
const args = process.argv.slice(2);
const [first, second] = args;
const wrapped = wrappedProgram(args);

if (wrapped) {
  await (await import("./run/wrapped.ts")).runWrapped(args, wrapped);
} else if (first === "hook" && second !== undefined && !second.startsWith("-")) {
  await (await import("./hook/run.ts")).runHook(second);
} else if (first === "save" && (second === "--" ? args.length > 2 : second?.startsWith("-") === false)) {
  await (await import("./safety/save.ts")).runSave(args.slice(second === "--" ? 2 : 1));
} else if (first === "shell-functions") {
  await (await import("./hook/shell-functions.ts")).printShellFunctions(second ?? "");
} else {
  await (await import("./cli/program.ts")).runCommandLine(args);
}
