// All but the command line run around the commands that an agent types, so each loads only its own code.
const args = process.argv.slice(2);
const [first, second] = args;
const saved = first === "save" ? args.findIndex((arg, at) => at > 0 && arg !== "--") : -1;

if (first === "hook" && second !== undefined && !second.startsWith("-")) {
  await (await import("./routes/hook.ts")).runHook(second);
  // The agent is waiting, and the runtime would take half a millisecond to wind down.
  process.exit();
} else if (first === "shell-functions") {
  await (await import("./routes/shell/functions.ts")).printShellFunctions(second ?? "");
  process.exit();
} else if (first === "shell-filter") {
  await (await import("./routes/wrapped-program.ts")).filterFunctionOutput(args.slice(1));
} else if (/^[^-]/.test(args[saved] ?? "-")) {
  await (await import("./routes/save.ts")).runSave(args.slice(saved));
} else {
  const wrapped = (await import("./command/rtk-arguments.ts")).wrappedProgram(args);
  const suggestionFor = async (word: string): Promise<string> => (await import("./cli/program.ts")).suggestionFor(word);
  if (wrapped) await (await import("./routes/wrapped-program.ts")).runWrapped(args, wrapped, suggestionFor);
  else await (await import("./cli/program.ts")).runCommandLine(args);
}

export {};
