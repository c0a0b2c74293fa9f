import * as z from "zod/mini";
import type { GuardRule } from "./guard.ts";
import { BUILT_IN_RULES } from "./guard.ts";
import type { Owner } from "./setting.ts";

function writtenRule() {
  const word = z.string().check(z.minLength(1, "must not be empty"));
  const words = z.optional(z.array(word));
  const token = word.check(z.regex(/^\S+$/, 'must be one word: write ["git", "push"], not ["git push"]'));

  return z
    .strictObject({
      id: z.string().check(z.regex(/^[\w.-]+$/, "may hold only letters, digits, dots, dashes and underscores")),
      action: z.enum(["deny", "ask", "warn", "rewrite"]),
      match: z
        .array(z.union([token, z.array(token).check(z.minLength(1))]))
        .check(z.minLength(1, "must name a program")),
      with_any: words,
      unless: words,
      message: word,
      replace: words,
      examples: words,
      counter_examples: words,
    })
    .check(
      z.refine((rule) => (rule.action === "rewrite") === Boolean(rule.replace?.length), {
        path: ["replace"],
        error: 'is needed with action = "rewrite", and only there',
      }),
    );
}

export const builtInRule = (): z.ZodMiniType<string> => z.enum(BUILT_IN_RULES);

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

function toRule({ id, action, message, ...rule }: z.infer<ReturnType<typeof writtenRule>>): GuardRule {
  return {
    id,
    action,
    message,
    match: rule.match.map((alternatives) => [alternatives].flat()),
    withAny: rule.with_any ?? [],
    unless: rule.unless ?? [],
    replace: rule.replace ?? [],
    examples: rule.examples ?? [],
    counterExamples: rule.counter_examples ?? [],
  };
}
