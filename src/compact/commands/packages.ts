import type { Call } from "../../command/call.ts";
import { readLeadingOptions } from "../../command/launchers.ts";
import { printsData } from "./kinds.ts";
import type { CommandRule } from "./rule.ts";

const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const INSTALLS = "install i ci add update up upgrade uninstall remove rm dedupe prune rebuild".split(" ");
const RUNS_SCRIPT = "test t run run-script start".split(" ");
/** pnpm, Yarn and Bun take any other word for a script or a tool. These ask questions or print data. */
const OWN_COMMANDS = (
  "access approve-builds audit bin cache cat-file cat-index completions config create dlx env exec explain get help " +
  "info init licenses link list ll login logout ls node npm outdated owner pack patch pkg pm publish repl root search " +
  "set setup show store tag team token unlink upgrade-interactive v version versions view whoami why x"
).split(" ");

const subcommandOf = (call: Call): string | undefined => readLeadingOptions(call).operands[0];

export const PACKAGE_RULES: readonly CommandRule[] = [
  { id: "package.install", programs: MANAGERS, when: installs },
  { id: "package.script", programs: MANAGERS, when: runsScript },
  {
    id: "package.report",
    programs: ["npm", "pnpm"],
    when: (call) => /^(ls|list|why|pack|publish)$/.test(subcommandOf(call) ?? ""),
  },
  {
    id: "package.apt",
    programs: ["apt", "apt-get"],
    when: ({ args }) => args.some((arg) => /^(update|install|reinstall|(dist-|full-)?upgrade|build-dep)$/.test(arg)),
    formats: async () => [(await import("../installs/apt.ts")).apt],
  },
];

function installs(call: Call): boolean {
  if (call.args.includes("--interactive") || call.args.includes("-i")) return false;
  return INSTALLS.includes(subcommandOf(call) ?? (call.program === "yarn" ? "install" : ""));
}

function runsScript(call: Call): boolean {
  const subcommand = subcommandOf(call);
  if (subcommand === undefined || INSTALLS.includes(subcommand)) return false;
  if (call.program === "npm") return RUNS_SCRIPT.includes(subcommand);
  return !OWN_COMMANDS.includes(subcommand) && !printsData(call);
}
