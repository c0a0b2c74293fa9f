const wordsOf = (text: string): string[] => text.match(/[\w\x80-\xff]+/g) ?? [];

/** Each line as its words alone, so that a formatter's work on spaces, quotes and commas changes none. */
export function meaningfulLines(text: string): Set<string> {
  return new Set(
    text
      .split("\n")
      .map((line) => wordsOf(line).join(" "))
      .filter((line) => line !== ""),
  );
}

/** The meaningful lines of `before` of which little is left in `after`. One that was reworded or wrapped is not among them. */
export function discardedLines(before: string, after: string): string[] {
  const [was, is] = [meaningfulLines(before), meaningfulLines(after)];
  const added = [...is].filter((line) => !was.has(line));
  const newWords = new Set(added.flatMap((line) => line.split(" ")));
  return [...was].filter((line) => {
    if (is.has(line)) return false;
    const words = line.split(" ");
    return words.filter((word) => newWords.has(word)).length * 2 <= words.length;
  });
}
