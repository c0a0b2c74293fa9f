const ESCAPES = /\x1b\[[0-9;:?]{0,64}[A-Za-z]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|\x1b\(B/g;
/** Moving to the first column redraws the line, as a carriage return does. */
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const PROGRESS = /\d ?%|\d\/\d|[⠀-⣿█━]|[=#]{3}|^\s{0,8}[-\\|/]?\s{0,200}$/;
const TROUBLE = /error|fail|fatal|warn|panic|exception/i;
const [ESCAPE, RETURN] = [0x1b, 0x0d];

export const hasControlCodes = (bytes: Buffer): boolean => bytes.includes(ESCAPE) || bytes.includes(RETURN);

/** A line without its colours and without the progress frames that a terminal would have drawn over. */
export function cleanLine(line: string): string {
  // In a line that is not UTF-8, control bytes may mean anything.
  return line.isWellFormed() ? withoutRedrawn(withoutEscapes(line)) : line;
}

const withoutEscapes = (text: string): string => text.replace(TO_FIRST_COLUMN, "\r").replace(ESCAPES, "");

function withoutRedrawn(line: string): string {
  const firstReturn = line.indexOf("\r");
  if (firstReturn === -1 || firstReturn === line.length - 1) return line;
  const frames = line.split("\r").filter((frame) => frame.trim() !== "");
  return frames.filter((frame, index) => !isRedrawn(frame, frames[index + 1])).join("\r");
}

function isRedrawn(frame: string, next: string | undefined): boolean {
  if (next === undefined || TROUBLE.test(frame)) return false;
  return PROGRESS.test(frame) || shapeOf(frame) === shapeOf(next);
}

const shapeOf = (frame: string): string => frame.replace(/[\d.\s]+/g, " ");
