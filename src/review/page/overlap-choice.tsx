import type { JSX } from "preact";
import type { OverlapAnswer, Preview } from "../api.ts";
import { FileCard } from "./file-card.tsx";
import { Notice } from "./parts.tsx";
import { counted } from "./words.ts";

const ANSWERS: readonly (readonly [OverlapAnswer, string, string])[] = [
  ["leave", "Keep the newer work", "Leave these files as they are now, and change only the others."],
  ["markers", "Write conflict markers", "Put both versions in the file, to settle in your editor."],
  ["force", "Replace the newer work", "Use the earlier version. The newer work stays in the history."],
];

interface OverlapChoiceProps {
  preview: Preview;
  redoing: boolean;
  answer: OverlapAnswer;
  onAnswer: (answer: OverlapAnswer) => void;
}

export function OverlapChoice({
  preview: { id, overlaps },
  redoing,
  answer,
  onAnswer,
}: OverlapChoiceProps): JSX.Element {
  return (
    <>
      <Notice
        icon="alert"
        tone="warning"
        lines={[`Newer work overlaps this change in ${counted(overlaps.length, "file")}.`]}
      />
      <fieldset class="choices" aria-label="What to do with the overlap">
        {ANSWERS.map(([value, title, effect]) => (
          <label key={value}>
            <input type="radio" name="overlaps" checked={answer === value} onChange={() => onAnswer(value)} />
            <strong>{title}</strong>
            <span>{effect}</span>
          </label>
        ))}
      </fieldset>
      <div class="sides">
        <h3 class="deleted">− On disk now</h3>
        <h3 class="added">+ {redoing ? "Before it was taken back" : "Before this change"}</h3>
      </div>
      {overlaps.map((file, at) => (
        <FileCard key={file.path + file.version} scope={`overlap/${id}`} file={file} eager={at === 0} />
      ))}
    </>
  );
}
