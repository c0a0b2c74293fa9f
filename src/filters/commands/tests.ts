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
];
