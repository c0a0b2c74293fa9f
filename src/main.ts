import { wrappedProgram } from "./cli/names.ts";

// The first three run on every command an agent types, so each loads only its own code.
const args = process.argv.slice(2);
const [first, second] = args;
const wrapped = wrappedProgram(args);

if (wrapped) {
  await (await import("./run/wrapped.ts")).runWrapped(args, wrapped);
} else if (first === "hook" && second !== undefined && !second.startsWith("-")) {
  await (await import("./hook/run.ts")).runHook(second);
} else if (first === "shell-functions") {
  await (await import("./hook/shell-functions.ts")).printShellFunctions(second ?? "");
} else {
  await (await import("./cli/program.ts")).runCommandLine(args);
}
