import { UserError } from "../../system/errors.ts";
import { fullBriefing } from "./briefing.ts";
import { factsOf } from "./facts.ts";
import { acceptedNotes, MAX_NOTES, notesOf, saveNote } from "./notes.ts";
import { plainLine } from "./text.ts";

/** Accepts or forgets all of the notes, or none. */
export function decide(project: string, ids: readonly string[], state: "accepted" | "forgotten", dryRun = false): void {
  const known = notesOf(project).filter((note) => note.state !== "forgotten");
  const unknown = ids.find((id) => !known.some((note) => note.id === id));
  if (unknown !== undefined) {
    const hint = "`rtk learn` lists the proposals, and `rtk learn --show` the accepted ones";
    throw new UserError(`this project has no note ${plainLine(unknown)}. ${hint}.`);
  }
  const chosen = known.filter(({ id }) => ids.includes(id));
  if (state === "accepted" && known.filter((note) => chosen.includes(note) || note.state === state).length > MAX_NOTES)
    throw new UserError(`a project may have ${MAX_NOTES} notes. Make room with rtk learn --forget ID.`);
  for (const note of chosen) {
    if (!dryRun) saveNote(project, { ...note, state });
    console.log(`${dryRun ? "Would be" : "Now"} ${state}: ${note.text}`);
  }
}

/** `rtk learn --show`: the accepted notes and the whole checkpoint. */
export function show(project: string): void {
  const notes = acceptedNotes(project).map(({ id, text }) => `${id}  ${text}`);
  const facts = factsOf(project);
  console.log(notes.length > 0 ? ["Accepted notes:", ...notes].join("\n") : "No accepted notes.");
  console.log(facts.length > 0 ? `\n${fullBriefing(facts)}` : "No failing command, running job or snapshot.");
}
