// Preloaded into the agents that run on Node. V8 would spend a third of a scripted session optimising code that never
// runs long enough to gain by it, above all the WebAssembly of their shell parsers. Only drawing a terminal UI does.
const flags = require("node:tty").isatty(1) ? "--liftoff-only" : "--liftoff-only --no-opt";
if (process.argv[1]?.includes("node_modules")) require("node:v8").setFlagsFromString(flags);
