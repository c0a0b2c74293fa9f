import type { Screen } from "../../../protocols/screen.ts";

export interface Capture {
  /** The pane's rows, with their colour codes. */
  rows: string;
  cursorRow: number;
}

export interface View {
  /** `hidden`: something else has the keyboard, such as a dialog or the agent's shell mode. */
  state: "question" | "busy" | "hidden" | "ready";
  /** The input box's text without its white space, which wrapping changes. */
  typed: string;
  /** The screen above the input box. A clock in a status line below it must not count as movement. */
  conversation: string;
}

/** Reads a pane by the agent's own description of its screen. */
export function viewOf({ rows, cursorRow }: Capture, screen: Screen): View {
  const text = withoutHints(rows);
  const rowAt = (offset: number): number => text.slice(0, offset).split("\n").length - 1;
  // Earlier messages are drawn much like the input box, which is the one that has the cursor.
  const box = [...text.matchAll(screen.input)].find(
    (match) => rowAt(match.index) <= cursorRow && cursorRow <= rowAt(match.index + match[0].length),
  );
  const rest = screen.busy.test(text) ? "busy" : box ? "ready" : "hidden";
  return {
    state: screen.question.test(text) ? "question" : rest,
    typed: withoutSpaces(box?.[1] ?? ""),
    conversation: text.slice(0, box?.index),
  };
}

export const withoutSpaces = (text: string): string => text.replace(/\s/g, "");

const [STYLE, LINK] = [/\x1b\[([\d;:]*)m/, /\x1b\]8;.*?\x1b\\/g];

/** An empty input box may show a suggestion: faint, but for its first letter, which is under the drawn cursor. */
function withoutHints(rows: string): string {
  const style = { faint: false, inverse: false };
  const runs: ({ text: string } & typeof style)[] = [];
  for (const [index, part] of rows.replace(LINK, "").split(STYLE).entries()) {
    if (index % 2 === 0) {
      if (part) runs.push({ text: part, ...style });
    } else if (!/^[345]8/.test(part)) {
      for (const code of part.split(";").map(Number)) {
        if ([0, 2, 22].includes(code)) style.faint = code === 2;
        if ([0, 7, 27].includes(code)) style.inverse = code === 7;
      }
    }
  }
  // Only from the cursor to the row's end: rules and footers are faint in some themes.
  const startsHint = (index: number): boolean =>
    runs[index]?.inverse === true && runs[index + 1]?.faint === true && !runs[index + 1]?.text.startsWith("\n");
  const shown = runs.map(({ text }, index) =>
    startsHint(index) || startsHint(index - 1) ? text.replace(/.*/, "") : text,
  );
  return shown.join("").replace(/ +$/gm, "");
}
