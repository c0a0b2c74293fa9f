import { signal } from "@preact/signals";
import type { FileRow, PreviewRequest, ReviewScope } from "../api.ts";
import { timeline } from "./live.ts";

export interface ProposedUndo {
  title: string;
  request: PreviewRequest;
}

/** What the user asked to take back or redo. Nothing happens until they confirm its preview. */
export const proposal = signal<ProposedUndo | undefined>(undefined);

export function takeBack(scope: ReviewScope, file?: FileRow, hunk?: number): void {
  const [kind] = scope.split("/");
  const whole = kind === "range" ? "these steps" : `this ${kind}`;
  proposal.value = {
    title: `Take back ${file ? `${hunk === undefined ? "the change to" : "one hunk of"} ${file.name}` : whole}`,
    request: {
      action: "undo",
      overlaps: "stop",
      scope,
      file: file && { id: file.id, version: file.version },
      hunk,
    },
  };
}

export function redo(): void {
  if (timeline.value?.canRedo)
    proposal.value = { title: "Redo what was last taken back", request: { action: "redo", overlaps: "stop" } };
}
