import os from "node:os";
import { parse } from "smol-toml";
import { defineConfig } from "vitest/config";

const root = new URL("..", import.meta.url).pathname;

const TEXT = /\.sh$|opencode-plugin\/rtk\.ts$/;

/** Bun imports the shell templates and opencode's plugin as text, and the guard's packs as data. */
const plugins = [
  {
    name: "text",
    enforce: "pre",
    transform: (text, id) => (TEXT.test(id) ? `export default ${JSON.stringify(text)}` : null),
  },
  {
    name: "toml",
    transform: (text, id) => (id.endsWith(".toml") ? `export default ${JSON.stringify(parse(text))}` : null),
  },
];

export default defineConfig({
  test: {
    // Most tests wait for a child process part of the time, so it takes two workers to fill a core.
    maxWorkers: os.availableParallelism() * 2,
    projects: [
      {
        root,
        plugins,
        test: {
          name: "main",
          isolate: false,
          include: ["test/**/*.test.ts"],
          exclude: ["test/agents/**", "test/install/**", "test/release/**"],
          testTimeout: 60_000,
        },
      },
      {
        root,
        plugins,
        test: {
          name: "agents",
          isolate: false,
          include: ["test/agents/*.test.ts"],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
      { root, test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 300_000 } },
      { root, plugins, test: { name: "release", include: ["test/release/*.test.ts"], testTimeout: 600_000 } },
    ],
  },
});
