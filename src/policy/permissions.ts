import type { PermissionRule } from "../../protocols/decision.ts";
import { toCall } from "../command/call.ts";
import { pastWrappers, readArgv } from "../command/launchers.ts";
import type { Command } from "../command/line.ts";

/** The ways in which an agent might spell a command when it holds it against a rule, from word `from` on. */
export function spellingsOf(command: Command, from = 0): string[] {
  const words = command.words.slice(from);
  const argv = words.map((word) => word.value);
  const { program, args } = toCall(argv.slice(pastWrappers(readArgv(argv))));
  return [words.map((word) => word.text), argv, [program, ...args]].map((parts) => parts.join(" "));
}

export function firstMatch(rules: readonly PermissionRule[], spellings: readonly string[]): PermissionRule | undefined {
  return rules.find((rule) => spellings.some((spelling) => rule.mayMatch(spelling)));
}

/** Any rule that may match the line or one of its commands. */
export function ruleForLine(
  rules: readonly PermissionRule[],
  line: string,
  commands: readonly Command[],
): PermissionRule | undefined {
  if (rules.length === 0) return undefined;
  const spellings = commands.flatMap((command) => [line.slice(command.start, command.end), ...spellingsOf(command)]);
  return firstMatch(rules, [line.trim(), ...spellings]);
}
