import type { Call } from "../../command/call.ts";
import { toCall } from "../../command/call.ts";
import type { LaunchedCall } from "../../command/launchers.ts";
import { isBehind } from "../../command/launchers.ts";
import type { Format } from "../core/format.ts";
import { BUILD_RULES } from "./builds.ts";
import { FILE_RULES } from "./files.ts";
import { GIT_RULES } from "./git.ts";
import { GITHUB_RULES } from "./github.ts";
import { printsData, rearranges, wantsPlainOutput } from "./kinds.ts";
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
  GITHUB_RULES,
  TEST_RULES,
  PYTHON_RULES,
  BUILD_RULES,
  PACKAGE_RULES,
  FILE_RULES,
  SERVICE_RULES,
].flat();

/** For output that is only known by its content. */
export const BY_CONTENT: CommandRule = { id: "any.by-content", programs: [] };

/** For lines that were sorted or picked out: only what they share is said once. */
export const LISTED_LINES: CommandRule = {
  id: "any.listed-lines",
  programs: [],
  formats: async () => [(await import("../files/relayed.ts")).rearranged],
  exact: true,
};

/** For the last stage of a pipeline, whose source is out of sight. Behind `tail`, so is the start of its output. */
export function relayRule(call: Call): CommandRule {
  if (call.program === "tail") return BY_CONTENT;
  if (rearranges(call)) return LISTED_LINES;
  return { ...BY_CONTENT, formats: async () => [(await import("../files/relayed.ts")).relayed] };
}

const CHECK_SCRIPT = /(^|[-_.]|run)(tests?|specs?|checks?|build|lint|ci)([-_.]|$)/i;

/** The rule that covers a command, if any does. */
export function matchCommand(call: LaunchedCall): Match | undefined {
  if (wantsPlainOutput(call) || isBehind(call, "builtin", "other")) return undefined;
  const rule = RULES.find(({ programs, when }) => programs.includes(call.program) && (when?.(call) ?? true));
  if (rule) return { rule, call };
  return !printsData(call) && (isBehind(call, "tool") || runsScript(call)) ? { rule: BY_CONTENT, call } : undefined;
}

/** One rule for the output of several commands. Each format still starts with the call that chose it. */
export function combinedRule(matches: readonly Match[]): CommandRule {
  const exact = matches.some(({ rule }) => rule.exact);
  const formats = async (): Promise<Format[]> => {
    const chosen = new Map<string, Format>();
    // Next to a file's content, a format that expects only its own tool could take that content for noise.
    for (const { rule, call } of matches.filter(({ rule }) => rule.exact || !exact)) {
      for (const format of (await rule.formats?.()) ?? [])
        chosen.set(format.id, { ...format, start: (_, nest) => format.start(call, nest) });
    }
    return [...chosen.values()];
  };
  return {
    id: matches[0]?.rule.id ?? "none",
    programs: [],
    formats,
    exact,
    alone: matches.some(({ rule }) => rule.alone),
  };
}

export const ruleNamed = (id: string): CommandRule | undefined => [...RULES, BY_CONTENT].find((rule) => rule.id === id);

function runsScript({ program, args, words, index }: LaunchedCall): boolean {
  if (program === "python") return args.some((arg) => !arg.startsWith("-"));
  if (program === "sh" || program === "bash") return CHECK_SCRIPT.test(toCall(args).program);
  return (words[index] ?? "").includes("/") && CHECK_SCRIPT.test(program);
}
