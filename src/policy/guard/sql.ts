type Dialect = "standard" | "mysql";

/** Comments and a client's own commands, strings, quoted names, then any other word or sign. */
const TOKENS: Record<Dialect, RegExp> = {
  standard:
    /(?<comment>--.*|\/\*[\s\S]*?(?:\*\/|$))|(?<end>;|\\.*|(?<=^|\n)\.[a-z].*)|(?<string>\bE'(?:\\[\s\S]|[^'\\])*'?|'[^']*'?|(?<tag>\$(?:[a-z_]\w*)?\$)(?<body>[\s\S]*?)(?:\k<tag>|$))|(?<name>"[^"]*"?|`[^`]*`?)|[\w.]+|\S/gi,
  // MySQL runs what stands in `/*! */`.
  mysql:
    /(?<comment>(?:--\s|#).*|\/\*!\d*|\*\/|\/\*[\s\S]*?(?:\*\/|$))|(?<end>;|\\g|(?<=^|\n)use \S+(?=\n))|(?<string>'(?:\\[\s\S]|[^'\\])*'?|"(?:\\[\s\S]|[^"\\])*"?)|(?<name>`[^`]*`?)|[\w.]+|\S/gi,
};

/** In the body of a `DO`, a statement follows each of these. */
const BLOCK_WORD = /^(BEGIN|THEN|ELSE|LOOP)$/i;

/**
 * Splits SQL into statements, with one space between words, `''` for each string and `_` for each quoted name. What
 * stands in brackets is a statement of its own and leaves `()`, so that a subquery's WHERE is not taken for the outer one.
 */
export function sqlStatements(code: string, dialect: Dialect, inBlock = false): string[] {
  const statements: (string | string[])[] = [];
  const outer: string[][] = [];
  let words: string[] = [];
  const finish = (): void => {
    statements.push(words.join(" "));
    words = [];
  };
  for (const { 0: token, groups = {} } of code.matchAll(TOKENS[dialect])) {
    if (groups.comment) continue;
    const first = words[0] ?? "";
    if (groups.end || (inBlock && BLOCK_WORD.test(token) && !/^(UPDATE|DELETE)$/i.test(first))) finish();
    else if (groups.body && !inBlock && /^DO$/i.test(first)) statements.push(sqlStatements(groups.body, dialect, true));
    else if (token === "(") {
      outer.push(words);
      words = [];
    } else if (token === ")") {
      finish();
      words = outer.pop() ?? [];
      words.push("()");
    } else words.push(groups.string ? "''" : groups.name ? "_" : token);
  }
  finish();
  const run = withoutStored(statements.flat());
  // In MySQL a DROP or TRUNCATE commits at once, and some tables have no transactions.
  return (dialect === "mysql" ? run : withoutRolledBack(run)).filter(Boolean);
}

/** What stands between a trigger's BEGIN and its END is only stored. */
function withoutStored(statements: readonly string[]): string[] {
  let stored = false;
  return statements.filter((statement) => {
    stored &&= !/^END\b/i.test(statement);
    stored ||= /^CREATE (\S+ ){0,3}(TRIGGER|PROCEDURE|FUNCTION) .* BEGIN\b/i.test(statement);
    return !stored;
  });
}

function withoutRolledBack(statements: readonly string[]): string[] {
  const kept: string[] = [];
  let begun: number | undefined;
  for (const statement of statements) {
    if (/^(BEGIN|START TRANSACTION)\b/i.test(statement)) begun ??= kept.length;
    else if (/^(COMMIT|END)\b/i.test(statement)) begun = undefined;
    else if (/^ROLLBACK( TRANSACTION| WORK)?$/i.test(statement)) {
      kept.length = begun ?? kept.length;
      begun = undefined;
    }
    kept.push(statement);
  }
  return kept;
}
