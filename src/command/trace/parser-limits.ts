/** Well past the nesting that the tracer allows, since quoted text counts too. */
const MAX_OPEN = 500;
/** On one line. bash allows 16, but shifts in quoted code count too. */
const MAX_HERE_DOCUMENTS = 2000;

/** Whether the parser would take quadratic time over this text. */
export const wouldStallParser = (text: string): boolean => opensTooMuch(text) || opensTooManyHereDocuments(text);

/** The parser searches the rest of the text for the end of each open `$(`, which for thousands takes seconds. */
function opensTooMuch(text: string): boolean {
  let open = 0;
  for (const [mark] of text.length > MAX_OPEN ? text.matchAll(/[$<>]\(|\)/g) : []) {
    open = mark === ")" ? Math.max(0, open - 1) : open + 1;
    if (open > MAX_OPEN) return true;
  }
  return false;
}

/** The parser goes through all that are open for each new one. */
const opensTooManyHereDocuments = (text: string): boolean =>
  text.length > MAX_HERE_DOCUMENTS &&
  text.split(/(?<!\\)\n/).some((line) => line.split("<<").length > MAX_HERE_DOCUMENTS);
