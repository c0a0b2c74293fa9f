/** A shell command that ran to its end, as an agent recorded it. Refused and background calls are none. */
export interface ShellCall {
  /** The agent's id for the call. */
  id: string;
  /** Some agents record it as a hook rewrote it, with `rtk ` in it. */
  command: string;
  /** Both streams, without the agent's framing. A long one may lack its middle or its end. */
  output: string;
  /** How many characters the command printed, where the transcript holds only a part. */
  wholeLength?: number | undefined;
  /** How many characters the model got, where the transcript tells. */
  shownLength?: number | undefined;
  exit: number | undefined;
  /** When it ended, in milliseconds since 1970. */
  time: number | undefined;
  cwd: string | undefined;
  session: string | undefined;
}

/** What a tool or a hook put into the model's context. A session's first one is empty, and marks its start. */
export interface ContextText extends Pick<ShellCall, "id" | "time" | "cwd"> {
  /** A result of any tool, as the model got it. Images do not count. */
  result: string;
  /** Words of hooks, inside that result or beside it. */
  fromHooks: string[];
}

/** How an agent writes its sessions: one JSON value per line. */
export interface TranscriptFormat {
  /** For an agent whose lines name no folder: the file that holds the project's path. */
  projectFile?(transcript: string): string;
  /** Starts on one file. The result takes each line in turn, and gives the calls that end there. */
  reader(project: string | undefined): (line: unknown) => ShellCall[];
  /** The same for the output of all tools; absent where rtk cannot tell it. */
  contextReader?(project: string | undefined): (line: unknown) => ContextText[];
}

export const timeOf = (timestamp: string | undefined): number | undefined => Date.parse(timestamp ?? "") || undefined;
