import { quote } from "./quote.ts";

const MASK = "***";

/** A shell word, or the rest of one. Quoting puts backslashes before `=`, `:` and `@`, so the patterns allow for those. */
const VALUE = String.raw`'[^']*'|"(?:\\.|[^"\\])*"|\\"[^"]*\\"|(?:\\[^&"]|[^\s'"\\;&|<>)])+`;
/** The end of a name that holds a secret. `key` and `pass` alone are too common, as in `sort --key 2`. */
const SECRET_NAME =
  "(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|secret|private|license|account)[_.-]?key|[_-](?:pass|pwd|pat|auth)|_key(?:_base)?)";

/** In each pattern the first group stays, and the rest of the match is the secret. */
const SECRETS: readonly RegExp[] = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:[^-]|-(?!----))+/g,
  /(:\/\/[^\s/:@'"]*\\?:)(?!\d+[/?])[^\s/'"]+?(?=\\?@[^\s/@'"]*(?:[\s/'"]|$))/g,
  /(https?\\?:\/\/)[\w-]{20,}(?=\\?@)/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /(\b(?:authorization\\?["']?\\?:\s{0,4}\\?["']?(?:[a-z]+\\? )?|bearer\\? (?=[\w.~+/=-]{12})))[^\s'"\\]+/gi,
  /(\bcookie: ?)[^'"\n]+/gi,
  new RegExp(String.raw`((?:${SECRET_NAME}|[?&](?:key|sig|auth)|-signature|;pwd)\\?=)(?:${VALUE})`, "gi"),
  new RegExp(String.raw`(${SECRET_NAME}\\?["']\s{0,4}:\s{0,4})(?:'[^']*'|"(?:\\.|[^"\\])*"|\\"[^"]*\\")`, "gi"),
  new RegExp(String.raw`((?:["']|-H ?)[\w-]{0,40}${SECRET_NAME}\\?: ?)[^\s'"\\:]+`, "gi"),
  new RegExp(String.raw`(\s(?:-|set\s)[^\s=]{0,80}?${SECRET_NAME}[ \t]+)(?!-)(?:${VALUE})`, "gi"),
  /(\b(?:password|identified by)\s)'[^']*'/gi,
  after("curl", String.raw`(?:-[a-zA-Z]*[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:'"]{0,80}\\?:`),
  after("mysql\\w*|mariadb[\\w-]*|7z", "-p"),
  after("sshpass", "-p ?", 0),
  after("login|mongo(?:sh|dump|restore)?", "-p "),
  after("redis-cli|valkey-cli", "-a "),
  after("openssl", String.raw`-pass(?:in|out)? pass\\?:`),
  // Tokens whose issuers give them a prefix, wherever they stand.
  /(\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(?:live|test)_|sk-|pypi-|dckr_pat_|AIza|ya29\.))(?=[\w-]{0,80}[\dA-Z])[\w-]{20,}/g,
  /(\b(?:npm|hf)_)[A-Za-z\d]{30,}/g,
  /(\bA[KS]IA)[A-Z\d]{16}\b/g,
  /((?<![\w-])eyJ)[\w-]{10,}\.[\w-]{10,}\.[\w-]*/g,
];

/** A short option that takes a secret only in these programs, at most `distance` characters behind the program. */
function after(programs: string, option: string, distance = 300): RegExp {
  return new RegExp(String.raw`(\b(?:${programs})(?=\s)[^\n;|&]{0,${distance}}?\s${option})(?:${VALUE})`, "g");
}

/** `$TOKEN` and `$(cat file)` say where a secret is, not what it is. */
const REFERENCE = /^\\?"?(\$\(|\$\{?[A-Za-z_]\w*\}?\\?"?$)/;

/** A command line with `***` for the passwords and tokens that can be told by their place or shape. For showing, not running. */
export function maskCredentials(line: string): string {
  const mask = (match: string, kept: string): string => {
    const secret = match.slice(kept.length);
    const quote = /^\\?["']/.exec(secret)?.[0] ?? "";
    return REFERENCE.test(secret) ? match : kept + quote + MASK + quote;
  };
  return SECRETS.reduce((text, pattern) => text.replace(pattern, mask), line);
}

/** An argv as a masked line. `quote` alone would also escape the `:` and `=` of a test's name or an option. */
export const shownArgv = (argv: readonly string[]): string =>
  maskCredentials(argv.map((word) => (/^[\w./+:=@,-]+$/.test(word) ? word : quote(word))).join(" "));
