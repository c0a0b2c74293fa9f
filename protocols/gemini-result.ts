const OPENING = /^(<untrusted_context[^>\n]*>\n)?Output: /;
const CLOSING =
  /(?:\nExit Code: (\d+))?(?:\nSignal: .*)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?(?:\n<\/untrusted_context>)?$/;

export interface ShellResult {
  opening: string;
  output: string;
  closing: string;
  exit: number | undefined;
}

/** Takes apart what Gemini's shell tool tells the model; undefined if it is no command's output. */
export function splitResult(text: string): ShellResult | undefined {
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return undefined;
  const [closing = "", exit = "0"] = CLOSING.exec(text.slice(opening.length).slice(-1000)) ?? [];
  const output = text.slice(opening.length, text.length - closing.length);
  return { opening, output, closing, exit: closing.includes("Signal:") ? undefined : Number(exit) };
}
