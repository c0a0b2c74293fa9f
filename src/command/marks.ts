// An expanded word is a string in which private-use characters say what plain text cannot. They travel with it
// through variables, function arguments and `bash -c`.

/** Stands for text that only running the line would tell. */
export const UNKNOWN = "\uE000";
/** Stands before a wildcard that the shell would match against file names. */
export const WILDCARD = "\uE001";

const EMPTY_VARIABLE = /\uE002(\w*)\uE003/g;

/** What is left where an empty variable was expanded. */
export const emptyMark = (name: string): string => `\uE002${name}\uE003`;

export const withoutEmptyMarks = (word: string): string => word.replace(EMPTY_VARIABLE, "");

/** The word as a program would get it, with wildcards as typed. `UNKNOWN` stays. */
export const plain = (word: string): string => withoutEmptyMarks(word).replaceAll(WILDCARD, "");

/** The empty variable that a word starts with. */
export const leadingEmptyVariable = (word: string): string | undefined => /^\uE002(\w+)\uE003/.exec(word)?.[1];

export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);
