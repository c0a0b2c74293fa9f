export { matchesWildcards } from "../src/system/wildcards.ts";

/** A setting that may be one string or a list of them. */
export const stringsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");
