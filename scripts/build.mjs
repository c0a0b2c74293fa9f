// Compiles the executable. Arguments are passed on to `bun build`, so a release can name its own target and file.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const flags = [
  "--compile",
  "--minify",
  "--bytecode",
  // Each dynamic import becomes a chunk that a call loads only when it needs it.
  "--format=esm",
  "--splitting",
  "--trim",
  // Without these two, the binary would run the preload script and load the .env of the repository it starts in.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

execFileSync(
  `${root}node_modules/bun/bin/bun.exe`,
  ["build", "src/main.ts", ...flags, "--outfile=dist/rtk", ...process.argv.slice(2)],
  { cwd: root, stdio: ["ignore", "ignore", "inherit"] },
);
