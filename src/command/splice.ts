/** Replaces the text from `start` to `end`. An insertion has the two equal. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const insertAt = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });

/** Applies edits that do not overlap. Every other character stays as it was typed. */
export function splice(source: string, edits: readonly Edit[]): string {
  let result = "";
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += source.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + source.slice(position);
}
