import type { Code } from "../../../command/code/code.ts";
import type { SqlStatement } from "./sql.ts";

/** A line, with the lines that carry on its chain of calls or its open arguments. */
const STATEMENT = /[^\s;](?:[^;\n]|(?<=[(,.]|[(,] *\{|: *\{)\s+|\s+(?=\.\w|->|[)}]))*/g;

/** A variable that holds one of these is replaced by it, as in `orders = Order.objects.all()`. */
const EVERY_RECORD = /^[\w.]{1,80}(\.|::)all(\(\))?$/;

/** Code as rules see it: with empty strings, and with blanks only between words. A quoted key stays, as a bare word. */
export function bareCode({ masked, text }: Code): SqlStatement[] {
  const emptied = masked.replace(/'( *)'(\s*:)?/g, (whole, _, colon: string | undefined, at: number) =>
    (colon ? text.slice(at, at + whole.length).replace(/[^\w:]/g, "") : "''").padEnd(whole.length),
  );
  // Runs of blanks are shortened first, or the search would take quadratic time over a blanked function.
  const offsets = [...emptied.matchAll(/\S+/g)].map(({ index }) => index);
  const compact = emptied.replace(/\s+/g, (blanks) => (blanks.includes("\n") ? "\n" : " "));
  const starts = new Map([...compact.matchAll(/\S+/g)].map(({ index }, nth) => [index, offsets[nth] ?? 0]));
  let offset = 0;
  const everyRecord = new Map<string, string>();
  return [...compact.matchAll(STATEMENT)].map(({ 0: statement, index }) => {
    offset = starts.get(index) ?? offset;
    const bare = statement.replace(/(?<![\w$])\s|\s(?![\w$])/g, "");
    const spelledOut = bare.replace(/(?<![\w$.])[\w$]+(?=\.|->)/g, (name) => everyRecord.get(name) ?? name);
    const [, name, value = ""] = /^([\w$]+)=(.*)/.exec(bare) ?? [];
    if (name) everyRecord.set(name, EVERY_RECORD.test(value) ? value : name);
    return { text: spelledOut, named: spelledOut, offset };
  });
}
