import { matchesWildcards } from "../src/system/wildcards.ts";
import type { OtherHook, PermissionRule } from "./decision.ts";
import { fieldsOf, textOf } from "./payload.ts";

/** Agents apply their rules about files to the paths that these commands name. */
const TOUCHES_FILES = /^(cat|head|tail|tee|[ef]?grep|rg|ls|find|tree|diff|git (.* )?(diff|show|log|grep|blame))( |$)/s;

/** A setting that may be one string or a list of them. */
export const stringsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** The parts of a rule written as `Tool` or `Tool(pattern)`. */
export function splitRule(text: string): { tool: string; pattern: string } {
  const [, tool = "", pattern = "*"] = /^([^(]*)(?:\((.*)\))?$/s.exec(text.trim()) ?? [];
  return { tool, pattern };
}

/** A rule on the commands that start with `pattern`, with or without a closing `:*` or ` *`. */
export function prefixRule(effect: PermissionRule["effect"], text: string, pattern: string): PermissionRule {
  const prefix = pattern.trim().replace(/[: ]\*$/, "");
  return { effect, text, mayMatch: (command) => matchesWildcards(`${prefix}*`, command) };
}

export function fileRule(effect: PermissionRule["effect"], text: string): PermissionRule {
  return { effect, text, mayMatch: (command) => TOUCHES_FILES.test(command) };
}

/** For an agent whose rules also come from flags or its own code. With no rewrite route to lose, rtk assumes a match. */
export const UNSEEN_RULE: PermissionRule = { effect: "ask", text: "that rtk cannot see", mayMatch: () => true };

const OWN_HOOK = /rtk.*\bhook\W+(claude|gemini)\b/;

/** The hooks in one event's list of groups that are not rtk's. A matcher that is no pattern is taken to match. */
export function otherHooksIn(groups: unknown, when: OtherHook["when"]): OtherHook[] {
  return [groups].flat().flatMap((group) => {
    const { matcher, hooks = [] } = fieldsOf(group);
    if ([hooks].flat().every((hook) => OWN_HOOK.test(JSON.stringify(hook)))) return [];
    const matches = (tool: string): boolean => {
      try {
        return new RegExp(textOf(matcher)?.trim() ?? "").test(tool);
      } catch {
        return true;
      }
    };
    return [{ when, matches }];
  });
}

/** JSON with comments; an empty file counts as an empty object. */
export async function parseLenient(text: string): Promise<ReturnType<typeof JSON.parse>> {
  const { parse } = await import("jsonc-parser");
  const errors: import("jsonc-parser").ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new Error("invalid JSON");
  return value ?? {};
}
