/** Outside text on one line, with nothing left in it that a terminal acts on or that hides from a reader. */
export const plainLine = (text: string): string =>
  text
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, "?")
    .trim();

/** A command within a sentence, which it cannot break out of. */
export function asCode(text: string): string {
  const line = plainLine(text);
  // Agents put a hook's text between tags of their own.
  return /`|<\//.test(line) ? JSON.stringify(line).replaceAll("</", "<\\/") : `\`${line}\``;
}

/** Each is one token. They are the briefing's own words, and the commonest in commands. */
export const SINGLE_TOKENS = new Set(
  (
    "checkpoint for this project Failed when last run Running in the background up before exit undo job more learn " +
    "show npm test tests build make python node go git src check install"
  ).split(" "),
);

/**
 * More tokens than a text has, even if its letters are random. An estimate, such as the statistics' one, cannot hold a
 * limit, and a real tokenizer is too slow to load in a hook.
 */
export function tokenCeiling(text: string): number {
  let tokens = 0;
  for (const [piece, word] of text.matchAll(/ ?([A-Z]?[a-z]+)|[\s\S]/gu)) {
    if (word === undefined) tokens += Buffer.byteLength(piece);
    else tokens += SINGLE_TOKENS.has(word) ? 1 : Math.ceil((word.length * 2) / 3);
  }
  return tokens;
}

export function cutToTokens(text: string, limit: number): string {
  const characters = [...plainLine(text)];
  const kept = characters.slice(0, limit * 3);
  while (tokenCeiling(kept.join("")) > limit) kept.pop();
  return kept.join("") + (kept.length < characters.length ? "..." : "");
}
