/** Claude Code cuts a command's output at this many characters. Anything shorter can be read whole, and stays exact. */
export const SHOWN_WHOLE = 30_000;
/** Of a command that failed it shows this many: the start and the end of the first 30,000. */
export const SHOWN_OF_A_FAILURE = 10_000;

export const charactersIn = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);
