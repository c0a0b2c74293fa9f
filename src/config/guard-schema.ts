import * as z from "zod/mini";
import { messageOf } from "../system/errors.ts";
import { BUILT_IN_RULES, type GuardRule, PACK_NAMES, type PackName, SPOKEN, toRule } from "./guard.ts";
import { toRegExp } from "./rust-regex.ts";
import type { Owner } from "./setting.ts";

function writtenRule() {
  const word = z.string().check(z.minLength(1, "must not be empty"));
  const words = z.optional(z.array(word));
  const token = word.check(z.regex(/^\S+$/, 'must be one word: write ["git", "push"], not ["git push"]'));
  const command = z.array(z.union([token, z.array(token).check(z.minLength(1))]));

  return z
    .strictObject({
      id: z.string().check(z.regex(/^[\w.-]+$/, "may hold only letters, digits, dots, dashes and underscores")),
      action: z.enum(["deny", "ask", "warn", "rewrite"]),
      match: z.optional(command),
      match_any: z.optional(z.array(command.check(z.minLength(1, "must name a program")))),
      speaks: z.optional(z.enum(SPOKEN)),
      with_any: words,
      unless: words,
      statements: z.optional(z.array(word.check(checkPattern))),
      see_through: z.optional(z.boolean()),
      message: word,
      safer: z.optional(word),
      replace: words,
      examples: words,
      counter_examples: words,
    })
    .check(
      z.refine((rule) => [rule.match?.length, rule.match_any?.length, rule.speaks].filter(Boolean).length === 1, {
        path: ["match"],
        error: "must name a program, unless match_any does",
      }),
      z.refine((rule) => !rule.speaks || (Boolean(rule.statements?.length) && rule.action !== "rewrite"), {
        path: ["speaks"],
        error: "needs statements, and cannot rewrite",
      }),
      z.refine((rule) => (rule.action === "rewrite") === Boolean(rule.replace?.length), {
        path: ["replace"],
        error: 'is needed with action = "rewrite", and only there',
      }),
    );
}

function checkPattern({ value, issues }: z.core.ParsePayload<string>): void {
  try {
    toRegExp(value);
  } catch (error) {
    issues.push({ code: "custom", message: messageOf(error), input: value });
  }
}

export const packName = (): z.ZodMiniType<PackName> =>
  z.enum(PACK_NAMES, {
    error: ({ input }) => `unknown pack ${JSON.stringify(input)}. Choose from: ${PACK_NAMES.join(", ")}`,
  });

/** Whether a pack has the rule is left to `rtk config`, so that the hook need not load the pack. */
export const ruleId = (): z.ZodMiniType<string> =>
  z
    .string()
    .check(
      z.refine(
        (id) => BUILT_IN_RULES.some((known) => known === id) || PACK_NAMES.some((pack) => id.startsWith(`${pack}.`)),
        `give the id of a pack's rule, or one of: ${BUILT_IN_RULES.join(", ")}`,
      ),
    );

/** One of `[[guard.rules]]`. A rewrite chooses what runs, so a project may only deny, ask and warn. */
export function guardRule(owner: Owner): z.ZodMiniType<GuardRule> {
  const allowed = writtenRule().check(
    z.refine((rule) => owner === "user" || rule.action !== "rewrite", {
      path: ["action"],
      error: "a project's rule may deny, ask or warn; only your own config may rewrite",
    }),
  );
  return z.pipe(allowed, z.transform(toRule));
}
