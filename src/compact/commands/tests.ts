import type { CommandRule } from "./rule.ts";

export const TEST_RULES: readonly CommandRule[] = [
  {
    id: "test.pytest",
    programs: ["pytest", "py.test"],
    formats: async () => [(await import("../tests/pytest.ts")).pytest],
  },
  { id: "test.node", programs: ["node"], when: ({ args }) => args.includes("--test") },
  { id: "test.ctest", programs: ["ctest"] },
  { id: "test.rspec", programs: ["rspec"], formats: async () => [(await import("../tests/rspec.ts")).rspec] },
  {
    id: "test.js-verbose",
    programs: ["jest", "vitest", "npm", "pnpm", "yarn"],
    when: ({ program, args }) =>
      /--(verbose|reporter[= ]verbose)( |$)/.test(args.join(" ")) && /jest|test/.test(`${program} ${args.join(" ")}`),
    formats: async () => [(await import("../tests/js-suites.ts")).namedPasses],
  },
  { id: "test.mocha", programs: ["mocha"], formats: async () => [(await import("../tests/mocha.ts")).mocha] },
  { id: "test.js", programs: ["jest", "vitest"] },
  { id: "test.playwright", programs: ["playwright"], when: ({ args }) => args[0] === "test" },
  { id: "run.node", programs: ["node", "tsx", "ts-node"], when: ({ args }) => /\.[cm]?[jt]s$/.test(args[0] ?? "") },
];
