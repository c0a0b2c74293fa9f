import { UNKNOWN } from "../../../command/marks.ts";

export interface SqlStatement {
  /** With one space between words, `''` for each string and `_` for each quoted name. */
  text: string;
  /** The same, but with the names. */
  named: string;
  offset: number;
}

type Dialect = "standard" | "mysql";

/** Comments and a client's own commands, strings, quoted names, then any other word or sign. */
const TOKENS: Record<Dialect, RegExp> = {
  standard:
    /(?<comment>--.*|\/\*[\s\S]*?(?:\*\/|$))|(?<end>;|\\.*|(?<=^|\n)\.[a-z].*)|(?<string>\bE'(?:\\[\s\S]|[^'\\])*'?|'[^']*'?|(?<tag>\$(?:[a-z_]\w*)?\$)(?<body>[\s\S]*?)(?:\k<tag>|$))|(?<name>"[^"]*"?|`[^`]*`?)|[\w.\uE000]+|\S/gi,
  // MySQL runs what stands in `/*! */`.
  mysql:
    /(?<comment>(?:--\s|#).*|\/\*!\d*|\*\/|\/\*[\s\S]*?(?:\*\/|$))|(?<end>;|\\g|(?<=^|\n)(?:use|source) \S+(?=\n))|(?<string>'(?:\\[\s\S]|[^'\\])*'?|"(?:\\[\s\S]|[^"\\])*"?)|(?<name>`[^`]*`?)|[\w.\uE000]+|\S/gi,
};

/** In the body of a `DO`, a statement follows each of these. */
const BLOCK_WORD = /^(BEGIN|THEN|ELSE|LOOP)$/i;

const NAME = "[^ ,]+";
/** Text that starts like a statement which destroys must also go on like one. */
const WELL_FORMED = new RegExp(
  [
    "(?!DELETE|UPDATE|TRUNCATE|DROP)",
    String.raw`DELETE FROM (ONLY )?${NAME}( (AS )?[a-z]\w*)?( (WHERE|RETURNING) .*)?$`,
    // Unknown text at the end may be a condition, unless it is a value.
    String.raw`UPDATE (ONLY )?${NAME}( (AS )?\w+)? SET .*(?<![^=] \uE000)$`,
    String.raw`TRUNCATE (TABLE )?(ONLY )?${NAME}( , ${NAME})*( (RESTART|CONTINUE) IDENTITY)?( CASCADE| RESTRICT)?( \uE000)?$`,
    String.raw`DROP (FOREIGN )?\w+ (IF EXISTS |BY )?${NAME}( , ${NAME})*( CASCADE| RESTRICT| PURGE|( WITH)? \(\))?( \uE000)?$`,
  ]
    .map((form) => `^${form}`)
    .join("|"),
  "i",
);

/** For text that may be prose or half a statement: "Delete the file", `"DELETE FROM t " + condition`. */
export const isWellFormed = ({ named }: SqlStatement): boolean => named !== "" && WELL_FORMED.test(named);

/**
 * Splits SQL into statements. What stands in brackets is a statement of its own and leaves `()`, so that a subquery's
 * WHERE is not taken for the outer one. A client's own command, such as `\i file`, is a statement with no text.
 */
export function sqlStatements(code: string, dialect: Dialect, blockAt?: number): SqlStatement[] {
  const statements: (SqlStatement | SqlStatement[])[] = [];
  const outer: SqlStatement[][] = [];
  let words: SqlStatement[] = [];
  const finish = (): void => {
    const named = words
      .map(({ named }) => named)
      .join(" ")
      .replace(/ ?\. ?/g, ".");
    if (words[0]) statements.push({ text: words.map(({ text }) => text).join(" "), named, offset: words[0].offset });
    words = [];
  };
  for (const { 0: token, groups = {}, index } of code.matchAll(TOKENS[dialect])) {
    if (groups.comment) continue;
    const offset = index + (blockAt ?? 0);
    const first = words[0]?.text ?? "";
    if (groups.end || (blockAt !== undefined && BLOCK_WORD.test(token) && !/^(UPDATE|DELETE)$/i.test(first))) {
      finish();
      if (groups.end && token !== ";") statements.push({ text: "", named: "", offset });
    } else if (groups.body && blockAt === undefined && /^DO$/i.test(first)) {
      statements.push(sqlStatements(groups.body, dialect, offset + (groups.tag?.length ?? 0)));
    } else if (
      groups.string &&
      blockAt !== undefined &&
      /^EXECUTE( format)?$/i.test(
        first ||
          `${outer
            .at(-1)
            ?.map(({ text }) => text)
            .join(" ")}`,
      )
    ) {
      // In a block, `EXECUTE 'TRUNCATE ' || name` runs the string.
      const built = `${token.slice(1, -1).replace(/%[Is]/g, UNKNOWN)}${token.endsWith(" '") ? UNKNOWN : ""}`;
      statements.push(
        sqlStatements(built, dialect)
          .filter(isWellFormed)
          .map((statement) => ({ ...statement, offset })),
      );
    } else if (token === "(") {
      outer.push(words);
      words = [];
    } else if (token === ")") {
      finish();
      words = outer.pop() ?? [];
      words.push({ text: "()", named: "()", offset });
    } else {
      const text = groups.string ? "''" : groups.name ? "_" : token;
      words.push({ text, named: groups.name ? token.slice(1, -1).replace(/[\s,]/g, "_") : text, offset });
    }
  }
  finish();
  const run = withoutStored(statements.flat());
  // In MySQL a DROP or TRUNCATE commits at once, and some tables have no transactions.
  return dialect === "mysql" ? run : withoutRolledBack(run);
}

/** What stands between a trigger's BEGIN and its END is only stored. */
function withoutStored(statements: readonly SqlStatement[]): SqlStatement[] {
  let stored = false;
  return statements.filter((statement) => {
    stored &&= !/^END\b/i.test(statement.text);
    stored ||= /^CREATE (\S+ ){0,3}(TRIGGER|PROCEDURE|FUNCTION) .* BEGIN\b/i.test(statement.text);
    return !stored;
  });
}

function withoutRolledBack(statements: readonly SqlStatement[]): SqlStatement[] {
  const kept: SqlStatement[] = [];
  let begun: number | undefined;
  for (const statement of statements) {
    if (/^(BEGIN|START TRANSACTION)\b/i.test(statement.text)) begun ??= kept.length;
    else if (/^(COMMIT|END)\b/i.test(statement.text)) begun = undefined;
    else if (/^ROLLBACK( TRANSACTION| WORK)?$/i.test(statement.text)) {
      kept.length = begun ?? kept.length;
      begun = undefined;
    }
    kept.push(statement);
  }
  return kept;
}
