import { type Call, toCall, unwrap, WRAPPER_NAMES } from "../../command/wrappers.ts";
import { BUILD_RULES } from "./builds.ts";
import { FILE_RULES } from "./files.ts";
import { GIT_RULES } from "./git.ts";
import { printsData, wantsPlainOutput } from "./kinds.ts";
import { LAUNCHER_NAMES, launchedBy, withoutVersion } from "./launchers.ts";
import { PACKAGE_RULES } from "./packages.ts";
import { PYTHON_RULES } from "./python.ts";
import type { CommandRule } from "./rule.ts";
import { SERVICE_RULES } from "./services.ts";
import { TEST_RULES } from "./tests.ts";

export interface Match {
  rule: CommandRule;
  call: Call;
}

const RULES: readonly CommandRule[] = [
  GIT_RULES,
  TEST_RULES,
  PYTHON_RULES,
  BUILD_RULES,
  PACKAGE_RULES,
  FILE_RULES,
  SERVICE_RULES,
].flat();

/** For output that is only known by its content. */
export const BY_CONTENT: CommandRule = { id: "any.by-content", programs: [] };

/** For the last stage of a pipeline, whose source is out of sight. Behind `tail`, so is the start of its output. */
export const relayRule = ({ program }: Call): CommandRule =>
  program === "tail"
    ? BY_CONTENT
    : { ...BY_CONTENT, formats: async () => [(await import("../files/relayed.ts")).relayed] };

const CHECK_SCRIPT = /(^|[-_.]|run)(tests?|specs?|checks?|build|lint|ci)([-_.]|$)/i;

/** The call at the end of any wrappers and launchers, and every call on the way there. */
export function callsIn(argv: readonly string[]): Call[] {
  const calls: Call[] = [];
  let call: Call | undefined = toCall(argv.slice(unwrap(argv).index));
  while (call) {
    const named: Call = { ...call, program: withoutVersion(call.program) };
    calls.push(named);
    call = launchedBy(named);
  }
  return calls;
}

/** The rule that covers a command, if any does. */
export function matchCommand(argv: readonly string[]): Match | undefined {
  const calls = callsIn(argv);
  const call = calls.at(-1);
  if (!call || wantsPlainOutput(call)) return undefined;
  const rule = RULES.find(({ programs, when }) => programs.includes(call.program) && (when?.(call) ?? true));
  if (rule) return { rule, call };
  return !printsData(call) && (calls.length > 1 || runsScript(argv, call)) ? { rule: BY_CONTENT, call } : undefined;
}

export const ruleNamed = (id: string): CommandRule | undefined => [...RULES, BY_CONTENT].find((rule) => rule.id === id);

function runsScript(argv: readonly string[], { program, args }: Call): boolean {
  if (program === "python") return args.some((arg) => !arg.startsWith("-"));
  if (program === "sh" || program === "bash") return CHECK_SCRIPT.test(toCall(args).program);
  return (argv[unwrap(argv).index] ?? "").includes("/") && CHECK_SCRIPT.test(program);
}

/** Every name under which a covered command is usually started. */
export function coveredPrograms(): string[] {
  const names = [RULES.flatMap((rule) => rule.programs), LAUNCHER_NAMES, WRAPPER_NAMES, "python", "python3", "pip3"];
  return [...new Set(names.flat())];
}
