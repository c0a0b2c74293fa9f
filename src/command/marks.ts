// An expanded word is a string in which private-use characters say what plain text cannot. They travel with it
// through variables, function arguments and `bash -c`.

/** Stands for text that only running the line would tell. */
export const UNKNOWN = "\uE000";
/** What `mktemp` prints: unknown, but no device. */
export const TEMPORARY_PATH = `${UNKNOWN}/tmp.${UNKNOWN}`;
/** Stands before a wildcard that the shell would match against file names. */
export const WILDCARD = "\uE001";

const LISTING = /\uE000[\uE100-\uF0FF]/;
export const MAX_LISTINGS = 0x1000;

/** The unknown output of a line's nth listing, such as `pgrep node`. The mark shows which command ends up with it. */
export const listingMark = (nth: number): string => UNKNOWN + String.fromCharCode(0xe100 + nth);
export const listingIn = (word: string): string | undefined => LISTING.exec(word)?.[0];

const EMPTY_MARKS = /[\uE002\uE005]\w*\uE003|\uE006/g;

/** What is left where an empty variable was expanded. */
export const emptyMark = (name: string): string => `\uE002${name}\uE003`;

export const withoutEmptyMarks = (word: string): string => word.replace(EMPTY_MARKS, "");

/** The value of a variable that is still empty if a branch was not taken. */
export const optionalValue = (name: string, value: string): string => `\uE005${name}\uE003${asIfSet(value)}\uE006`;

export const isOptional = (value: string): boolean => /^\uE005[^\uE006]*\uE006$/.test(value);

/** The word if every such branch was taken, and if none was. */
export const asIfSet = (word: string): string => word.replace(/\uE005\w*\uE003|\uE006/g, "");
export const asIfEmpty = (word: string): string =>
  word.replace(/\uE005(\w*)\uE003[^\uE005\uE006]*\uE006/g, (_, name: string) => emptyMark(name));

/** The word as a program would get it, with wildcards as typed. `UNKNOWN` stays. */
export const plain = (word: string): string => withoutEmptyMarks(word).replaceAll(WILDCARD, "");

/** The empty variable that a word starts with. */
export const leadingEmptyVariable = (word: string): string | undefined => /^\uE002(\w+)\uE003/.exec(word)?.[1];

/** For people to read. */
export const shown = (word: string): string => plain(word).replace(/\uE000[\uE100-\uF0FF]?/g, "…");

export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);
