import type { Code } from "../../../command/code/code.ts";
import type { SqlStatement } from "./sql.ts";

/** A line, with the lines that carry on its chain of calls or its open arguments. */
const STATEMENT = /[^\s;](?:[^;\n]|(?<=[(,.]|[(,] *\{|: *\{)\s+|\s+(?=\.\w|->|[)}]))*/g;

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
  return [...compact.matchAll(STATEMENT)].map(({ 0: statement, index }) => {
    offset = starts.get(index) ?? offset;
    const bare = statement.replace(/(?<![\w$])\s|\s(?![\w$])/g, "");
    return { text: bare, named: bare, offset };
  });
}
