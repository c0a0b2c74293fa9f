import type { CommandRule } from "./rule.ts";

export const FILE_RULES: readonly CommandRule[] = [
  { id: "files.ls", programs: ["ls"], when: ({ args }) => args.some((arg) => /^-[a-zA-Z]*l/.test(arg)), exact: true },
];
