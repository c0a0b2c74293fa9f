import { hash } from "node:crypto";
import { maskCredentials } from "../../system/credentials.ts";
import type { RecordedCall } from "../../transcripts/read.ts";
import { type CommandEdit, editBetween, wordsOf } from "./command-edit.ts";
import { MAX_NOTE_LENGTH } from "./notes.ts";
import { asCode } from "./text.ts";
import { usageErrorOf } from "./usage-errors.ts";

/** How many calls may follow a failure, such as a look at the help, up to and with the one that mends it. */
const MAX_CALLS_TO_FIX = 4;

export interface Correction extends CommandEdit {
  id: string;
  note: string;
  count: number;
  /** The latest case. */
  failed: string;
  error: string;
  worked: string;
}

type Call = Pick<RecordedCall, "command" | "output" | "exit" | "session">;

interface Mistake {
  command: string;
  error: string;
  reason: string;
  callsLeft: number;
}

/** Commands that were called wrongly, each with the like command that then worked. The commonest come first. */
export async function findCorrections(calls: AsyncIterable<Call> | Iterable<Call>): Promise<Correction[]> {
  const found = new Map<string, Correction>();
  const mistakes = new Map<string, Mistake[]>();
  for await (const { command: typed, output, exit, session } of calls) {
    const command = maskCredentials(withoutRtk(typed));
    const usageError = usageErrorOf(command, output, exit);
    let open = (mistakes.get(session) ?? []).filter((mistake) => mistake.callsLeft-- > 0);
    if (usageError) open.push({ command, ...usageError, callsLeft: MAX_CALLS_TO_FIX });
    else if (exit === 0) {
      // The same words have worked, as after an install, so there was nothing wrong with them.
      for (const [id, { failed }] of found) if (failed === command) found.delete(id);
      open = open.filter((mistake) => mistake.command !== command && !addIfCorrected(mistake, command, found));
    }
    mistakes.set(session, open);
  }
  return [...found.values()].sort((a, b) => b.count - a.count);
}

function addIfCorrected(
  { command: failed, error, reason }: Mistake,
  worked: string,
  found: Map<string, Correction>,
): boolean {
  const change = editBetween(wordsOf(failed), wordsOf(worked));
  if (!change) return false;
  const note = `Use ${asCode(change.right)}, not ${asCode(change.wrong)} (${reason}).`;
  const id = hash("sha256", `${change.wrong}\0${change.right}`).slice(0, 6);
  const count = (found.get(id)?.count ?? 0) + 1;
  if (note.length <= MAX_NOTE_LENGTH) found.set(id, { ...change, id, note, count, failed, error, worked });
  return true;
}

/** Some agents record a command as the hook rewrote it. */
const withoutRtk = (command: string): string =>
  command.replace(/(?<=^|[\s(;&|])(\/\S*\/)?rtk (?:(?:run|proxy) (?:-- )?)?/g, "").trim();
