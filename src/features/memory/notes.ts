import { readRecords, writeRecord } from "../../store/records.ts";
import { UserError } from "../../system/errors.ts";

/** Version 1: one JSON file for each note, named by its project and id. */
const AREA = "memory-notes-v1";
/** Every session pays for the accepted notes. */
export const MAX_NOTES = 20;
export const MAX_NOTE_LENGTH = 200;

export interface Note {
  id: string;
  text: string;
  /** A proposal is kept so that what the user accepts is exactly what was shown. A forgotten one is not made again. */
  state: "proposed" | "accepted" | "forgotten";
}

export const notesOf = (project: string): Note[] => readRecords(AREA, prefixOf(project));

export const acceptedNotes = (project: string): Note[] => notesOf(project).filter(({ state }) => state === "accepted");

export function saveNote(project: string, { id, text, state }: Note): void {
  const kept = state === "forgotten" ? "" : text;
  if (!writeRecord(AREA, prefixOf(project) + id, { id, text: kept, state }))
    throw new UserError("cannot store the note: no data folder can be written.");
}

/** For the model. */
export function notesText(project: string): string | undefined {
  const lines = acceptedNotes(project).map(({ text }) => `- ${text}`);
  return lines.length > 0
    ? ["Notes on this project's commands, accepted by the user:", ...lines].join("\n")
    : undefined;
}

const prefixOf = (project: string): string => `${Bun.hash(project).toString(16)}-`;
