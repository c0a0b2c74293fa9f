// Filters written for the Rust rtk use the syntax of Rust's regex crate, which differs from JavaScript's in a few spellings.

const SPELLINGS: Record<string, string> = {
  "\\A": "^",
  "\\z": "$",
  "(?P<": "(?<",
  "[:alnum:]": "A-Za-z0-9",
  "[:alpha:]": "A-Za-z",
  "[:blank:]": " \\t",
  "[:digit:]": "0-9",
  "[:lower:]": "a-z",
  "[:punct:]": "!-/:-@\\[-`{-~",
  "[:space:]": "\\s",
  "[:upper:]": "A-Z",
  "[:word:]": "\\w",
  "[:xdigit:]": "0-9A-Fa-f",
};

export function toRegExp(source: string): RegExp {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  const body = source
    .slice(prefix.length)
    .replace(/\\x\{|\\.|\(\?P<|\[:[a-z]+:\]/g, (token) => (token === "\\x{" ? "\\u{" : (SPELLINGS[token] ?? token)));
  // Unicode mode rejects harmless escapes such as `\-`, so it is on only where it is needed.
  return new RegExp(body, /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(body) ? `${flags}u` : flags);
}

/** `$0`, `${1}` and `$name` in a replacement, as JavaScript spells them. */
export function toReplacement(text: string): string {
  return text.replace(/\$(?:\$|\{(\w+)\}|(\d+|\w+))?/g, (_, braced?: string, bare?: string) => {
    const group = braced ?? bare;
    if (group === undefined) return "$$";
    if (group === "0") return "$&";
    return /^\d+$/.test(group) ? `$${group.padStart(2, "0")}` : `$<${group}>`;
  });
}
