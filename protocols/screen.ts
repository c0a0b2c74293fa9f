/** What an agent's terminal UI looks like. Each pattern reads the pane's text, without colours or faint hints. */
export interface Screen {
  /** The input box, in the mode in which it takes a message. Its first group is what has been typed. Global. */
  input: RegExp;
  busy: RegExp;
  /** An approval prompt, or another menu in which a key is an answer. */
  question: RegExp;
  /** What a user types to compact the conversation. */
  compact: string;
}
