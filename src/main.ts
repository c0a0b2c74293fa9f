import { wrappedProgram } from "./cli/names.ts";

// The hook and wrapped programs run on every command an agent types, so each loads only its own code.
const args = process.argv.slice(2);
const wrapped = wrappedProgram(args);

if (wrapped) {
  await (await import("./run/wrapped.ts")).runWrapped(args.slice(wrapped.index), wrapped);
} else {
  await (await import("./cli/program.ts")).runCommandLine(args);
}
