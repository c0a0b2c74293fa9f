// All but the command line run around the commands that an agent types, so each loads only its own code.
const args = process.argv.slice(2);
const [first, second] = args;
const saved = first === "save" ? args.findIndex((arg, at) => at > 0 && arg !== "--invert" && arg !== "--") : -1;

if (first === "hook" && second !== undefined && !second.startsWith("-")) {
  await (await import("./hook/run.ts")).runHook(second);
} else if (first === "shell-functions") {
  await (await import("./hook/shell-functions.ts")).printShellFunctions(second ?? "");
} else if (/^[^-]/.test(args[saved] ?? "-")) {
  await (await import("./safety/save.ts")).runSave(args.slice(saved), { invert: second === "--invert" });
} else {
  const wrapped = (await import("./cli/names.ts")).wrappedProgram(args);
  if (wrapped) await (await import("./run/wrapped.ts")).runWrapped(args, wrapped);
  else await (await import("./cli/program.ts")).runCommandLine(args);
}

export {};
