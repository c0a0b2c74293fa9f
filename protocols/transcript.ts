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

/** How an agent writes its sessions: one JSON value per line. */
export interface TranscriptFormat {
  /** For an agent whose lines name no folder: the file that holds the project's path. */
  projectFile?(transcript: string): string;
  /** Starts on one file. The result takes each line in turn, and gives the calls that end there. */
  reader(project: string | undefined): (line: unknown) => ShellCall[];
}

export const timeOf = (timestamp: string | undefined): number | undefined => Date.parse(timestamp ?? "") || undefined;
