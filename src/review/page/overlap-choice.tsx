import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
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
  preview: { id, overlaps, otherOverlaps },
  redoing,
  answer,
  onAnswer,
}: OverlapChoiceProps): JSX.Element {
  const choices = useRef<HTMLFieldSetElement>(null);
  useEffect(() => choices.current?.querySelector("input")?.focus(), []);
  return (
    <>
      <Notice
        icon="alert"
        tone="warning"
        lines={[
          ...(overlaps.length > 0 ? [`Newer work overlaps this change in ${counted(overlaps.length, "file")}.`] : []),
          ...otherOverlaps.map((words) => `In the way: ${words}`),
        ]}
      />
      <fieldset ref={choices} class="choices" aria-label="What to do with the overlap">
        {ANSWERS.map(([value, title, effect]) => (
          <label key={value}>
            <input type="radio" name="overlaps" checked={answer === value} onChange={() => onAnswer(value)} />
            <strong>{title}</strong>
            <span>{effect}</span>
          </label>
        ))}
      </fieldset>
      {overlaps.length > 0 && (
        <details open={answer === "stop"}>
          <summary>Both versions</summary>
          <div class="sides">
            <h3 class="deleted">− On disk now</h3>
            <h3 class="added">+ {redoing ? "Before it was taken back" : "Before this change"}</h3>
          </div>
          {overlaps.map((file, at) => (
            <FileCard key={file.id + file.version} scope={`overlap/${id}`} file={file} eager={at === 0} />
          ))}
        </details>
      )}
    </>
  );
}
