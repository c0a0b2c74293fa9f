import type { CommandRule } from "./rule.ts";

export const TEST_RULES: readonly CommandRule[] = [
  { id: "test.pytest", programs: ["pytest", "py.test"] },
  { id: "test.node", programs: ["node"], when: ({ args }) => args.includes("--test") },
];
