import { defineConfig } from "vitest/config";

const root = new URL("..", import.meta.url).pathname;

export default defineConfig({
  test: {
    projects: [
      {
        root,
        test: { name: "main", include: ["test/**/*.test.ts"], exclude: ["test/agents/**"], testTimeout: 60_000 },
      },
      {
        root,
        test: {
          name: "agents",
          include: ["test/agents/*.test.ts"],
          retry: 2,
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
