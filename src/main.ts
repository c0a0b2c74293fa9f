import { wrappedProgram } from "./cli/names.ts";

// All but the last run around the commands that an agent types, so each loads only its own code.
const args = process.argv.slice(2);
const [first, second] = args;
const saved = args.findIndex((arg, at) => at > 0 && arg !== "--invert" && arg !== "--");
const wrapped = wrappedProgram(args);

if (wrapped) {
  await (await import("./run/wrapped.ts")).runWrapped(args, wrapped);
} else if (first === "hook" && second !== undefined && !second.startsWith("-")) {
  await (await import("./hook/run.ts")).runHook(second);
} else if (first === "save" && /^[^-]/.test(args[saved] ?? "-")) {
  await (await import("./safety/save.ts")).runSave(args.slice(saved), { invert: second === "--invert" });
} else if (first === "shell-functions") {
  await (await import("./hook/shell-functions.ts")).printShellFunctions(second ?? "");
} else {
  await (await import("./cli/program.ts")).runCommandLine(args);
}
