/** Text as one shell word. A plain path stays unquoted, so that permission rules and people can read it. */
export function quote(text: string): string {
  if (/^[\w./+-]+$/.test(text)) return text;
  // Most hook calls quote nothing, and so need not load the library.
  const quoteWords: (words: string[]) => string = require("shell-quote/quote.js");
  return quoteWords([text]);
}
