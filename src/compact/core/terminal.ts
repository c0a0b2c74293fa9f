const ESCAPES = /\x1b\[[0-9;:?]{0,64}[A-Za-z]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\x1b\(B/g;
/** Moving to the first column redraws the line, as a carriage return does. */
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const BAR_OR_SPINNER = /[⠀-⣿█━]|[=#]{3}[=#> .]{0,200}[\]|\d]|^\s{0,8}[-\\|/]?\s{0,200}$/;
/** The words before a percentage or an `n/total`, and how far it has got. */
const ADVANCE = /^(.{0,200}?) *(?<![\d./])(\d{1,12}(?:\.\d{1,3})?)( ?%|\/\d{1,12}(?![\d/]))/;
const FIELD_SEPARATOR = /\S[|,;\t]\S*[|,;\t]/;
const FEWEST_ALIKE = 20;
const ERASES_LINE = /\x1b\[(?:[012]?K|[01]?G)/;
const TROUBLE = /error|fail|fatal|warn|panic|exception/i;
const [ESCAPE, RETURN] = [0x1b, 0x0d];

export const hasControlCodes = (bytes: Buffer): boolean => bytes.includes(ESCAPE) || bytes.includes(RETURN);

/** A line without its colours and without the progress frames that a terminal would have drawn over. */
export function cleanLine(line: string): string {
  // In a line that is not UTF-8, control bytes may mean anything.
  return line.isWellFormed() ? withoutRedrawn(withoutEscapes(line), ERASES_LINE.test(line)) : line;
}

const withoutEscapes = (text: string): string => text.replace(TO_FIRST_COLUMN, "\r").replace(ESCAPES, "");

/** A carriage return also separates records, so a frame goes only if it is sure to be progress. */
function withoutRedrawn(line: string, erased: boolean): string {
  const firstReturn = line.indexOf("\r");
  if (firstReturn === -1 || firstReturn === line.length - 1) return line;
  const frames = line.split("\r").filter((frame) => frame.trim() !== "");
  const steps = frames.map((frame) => (FIELD_SEPARATOR.test(frame) ? null : ADVANCE.exec(frame)));
  const stepAfter = (index: number): number | undefined => {
    const [from, to] = [steps[index], steps[index + 1]];
    return from && to && from[1] === to[1] && from[3] === to[3] ? Number(to[2]) - Number(from[2]) : undefined;
  };
  const onlyAdvances = frames.every((_, index) => (stepAfter(index) ?? 0) >= 0);
  const isRedrawn = (frame: string, index: number): boolean =>
    BAR_OR_SPINNER.test(frame) ||
    (onlyAdvances && stepAfter(index) !== undefined) ||
    (erased && shapeOf(frame) === shapeOf(frames[index + 1] ?? ""));
  return frames
    .filter((frame, index) => index === frames.length - 1 || TROUBLE.test(frame) || !isRedrawn(frame, index))
    .join("\r");
}

/** Many frames that differ only in numbers, as the first and the last. They may be records, so this is an omission. */
export function withoutLikeFrames(line: string): string {
  const frames = line.split("\r");
  if (frames.length < FEWEST_ALIKE || TROUBLE.test(line) || frames.some((frame) => FIELD_SEPARATOR.test(frame)))
    return line;
  const shapes = frames.map(shapeOf);
  const isInner = (index: number): boolean =>
    shapes[index] === shapes[index - 1] && shapes[index] === shapes[index + 1];
  return frames.flatMap((frame, index) => (!isInner(index) ? frame : isInner(index - 1) ? [] : "[…]")).join("\r");
}

const shapeOf = (frame: string): string => frame.replace(/[\d.\s]+/g, " ");
