import * as z from "zod/mini";
import { messageOf } from "../system/errors.ts";
import { isLoopback } from "../system/loopback.ts";
import { toRegExp } from "./rust-regex.ts";

// What a setting may build its check from. Handing over all of zod would put all of it on the hook's path.
// Each schema is a function, because building one that a file does not use would slow every hook call.
export { array, boolean, enum as oneOf, object, optional, record, string, union } from "zod/mini";
export { guardRule, packName, ruleId } from "./guard-schema.ts";

type Schema<T> = z.ZodMiniType<T>;

export const positive = (): Schema<number> => z.number().check(z.positive());
export const count = (): Schema<number> => z.int().check(z.nonnegative());

/** Empty, or an address to which a token can be sent without others reading it. */
export const privateUrl = (): Schema<string> =>
  z.string().check(
    z.refine((text) => {
      const url = URL.parse(text);
      const loopback = url?.protocol === "http:" && isLoopback(url);
      return text === "" || url?.protocol === "https:" || loopback;
    }, "give an https URL, or an http one on loopback"),
  );
export const variableName = (): Schema<string> =>
  z.string().check(z.regex(/^([A-Za-z_]\w*)?$/, "give a variable's name, not its value"));
export const absolutePath = (): Schema<string> => z.string().check(z.regex(/^(\/|$)/, "give an absolute path"));

function compile(source: string, context: z.core.ParsePayload): RegExp {
  try {
    return toRegExp(source);
  } catch (error) {
    context.issues.push({ code: "custom", message: messageOf(error), input: source });
    return z.NEVER;
  }
}

export const pattern = (): Schema<RegExp> => z.pipe(z.string(), z.transform(compile));

/** A command's first words, or a regular expression if it starts with `^`. */
export const commandPattern = (): Schema<string | RegExp> =>
  z.pipe(
    z.string(),
    z.transform((text, context) => (text.startsWith("^") ? compile(text, context) : text.trim())),
  );

export const lineFilter = () =>
  z.object({
    description: z.optional(z.string()),
    match_command: pattern(),
    after_built_in: z.optional(z.boolean()),
    strip_ansi: z.optional(z.boolean()),
    replace: z.optional(z.array(z.object({ pattern: pattern(), replacement: z.string() }))),
    strip_lines_matching: z.optional(z.array(pattern())),
    keep_lines_matching: z.optional(z.array(pattern())),
    truncate_lines_at: z.optional(count()),
    head_lines: z.optional(count()),
    tail_lines: z.optional(count()),
    max_lines: z.optional(count()),
    on_empty: z.optional(z.string()),
  });

export type LineFilter = z.infer<ReturnType<typeof lineFilter>>;

export const filterExample = () =>
  z.object({
    name: z.optional(z.string()),
    input: z.string(),
    expected: z.string(),
    exit: z.optional(count()),
  });

export type FilterExample = z.infer<ReturnType<typeof filterExample>>;
