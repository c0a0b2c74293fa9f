import quoteWords from "shell-quote/quote.js";

/** Text as one shell word. A plain path stays unquoted, so that permission rules and people can read it. */
export const quote = (text: string): string => (/^[\w./+-]+$/.test(text) ? text : quoteWords([text]));
