import type { CommandRule } from "./rule.ts";

const RUNS_SCRIPT = /^(test|t|run|run-script|start|build|lint|check)$/;

export const PACKAGE_RULES: readonly CommandRule[] = [
  {
    id: "package.script",
    programs: ["npm", "pnpm", "yarn"],
    when: ({ args }) => args.some((arg) => RUNS_SCRIPT.test(arg)),
  },
  {
    id: "package.apt",
    programs: ["apt", "apt-get"],
    when: ({ args }) => args.some((arg) => /^(update|install|reinstall|(dist-|full-)?upgrade|build-dep)$/.test(arg)),
    formats: async () => [(await import("../installs/apt.ts")).apt],
  },
];
