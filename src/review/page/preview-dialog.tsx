import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { OverlapAnswer, Preview } from "../api.ts";
import { ask, type Loaded } from "./client.ts";
import { FileCard } from "./file-card.tsx";
import { inTreeOrder } from "./file-tree.tsx";
import { Icon } from "./icon.tsx";
import { checkLog } from "./live.ts";
import { OverlapChoice } from "./overlap-choice.tsx";
import { Blank, Dialog, IconButton, Notice, Pending } from "./parts.tsx";
import { type ProposedUndo, proposal, redo } from "./proposal.ts";
import { counted } from "./words.ts";

const MAX_FILES_SHOWN = 200;
const TOAST_MS = 10_000;

const lastOutcome = signal<{ text: string; problems: string[]; redoable: boolean } | undefined>(undefined);

export const TakeBackDialog = (): JSX.Element | null => (proposal.value ? <PreviewDialog {...proposal.value} /> : null);

function PreviewDialog({ title, request }: ProposedUndo): JSX.Element {
  const [overlaps, setOverlaps] = useState<OverlapAnswer>("stop");
  const [staleCount, setStaleCount] = useState(0);
  const [{ value: preview, error }, setLoaded] = useState<Loaded<Preview>>({});
  /** While it is set, the preview on the screen is not the one that would be carried out. */
  const [busy, setBusy] = useState(true);
  const fail = (failure: Error): void => setLoaded({ error: failure.message });
  useEffect(() => {
    let wanted = true;
    ask("preview", { ...request, overlaps }).then((value) => {
      if (!wanted) return;
      setLoaded({ value });
      setBusy(false);
    }, fail);
    return () => (wanted = false);
  }, [overlaps, staleCount]);

  const close = (): void => (proposal.value = undefined);
  const hasOverlaps = preview !== undefined && preview.overlaps.length + preview.otherOverlaps.length > 0;
  const undecided = overlaps === "stop" && hasOverlaps;
  const ready = preview && !busy && !undecided && preview.files.length + preview.otherChanges.length > 0;
  const confirm = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (ready && overlaps === "stop" && staleCount === 0) confirm.current?.focus();
  }, [ready]);

  const carryOut = async ({ id }: Preview): Promise<void> => {
    setBusy(true);
    const outcome = await ask("carryOut", { preview: id });
    if (outcome.kind === "stale") {
      setOverlaps("stop");
      return setStaleCount(staleCount + 1);
    }
    const done = request.action === "redo" ? "Redone" : "Taken back";
    const text =
      outcome.problems.length > 0
        ? `Only partly ${done.toLowerCase()}`
        : outcome.files
          ? `${done}: ${counted(outcome.files, "file")} changed`
          : done;
    lastOutcome.value = { text, problems: outcome.problems, redoable: request.action === "undo" };
    await checkLog();
    close();
  };
  return (
    <Dialog title={title} class="preview" onClose={close}>
      {staleCount > 0 && (
        <div role="alert">
          <Notice
            icon="alert"
            tone="warning banner"
            lines={["A file changed after the preview, so nothing was changed. This is a new preview."]}
          />
        </div>
      )}
      <div class="dialog-body">
        {!preview && <Pending error={error} title="This cannot be done" />}
        {preview && !hasOverlaps && <Notice icon="alert" tone="warning" lines={preview.warnings} />}
        {hasOverlaps && (
          <OverlapChoice
            preview={preview}
            redoing={request.action === "redo"}
            answer={overlaps}
            onAnswer={(answer) => {
              setBusy(true);
              setOverlaps(answer);
            }}
          />
        )}
        {hasOverlaps && !undecided && <Notice icon="alert" tone="warning" lines={preview.warnings} />}
        {preview && !undecided && <Effects key={preview.id} preview={preview} />}
      </div>
      <footer>
        <span class="grow muted roomy-only">
          {undecided ? "Choose what to do with the overlap." : "What this replaces is saved first."}
        </span>
        <button type="button" class="button" onClick={close}>
          Cancel
        </button>
        <button
          ref={confirm}
          type="button"
          class="button primary"
          disabled={!ready}
          onClick={() => preview && carryOut(preview).catch(fail)}
        >
          {request.action === "redo" ? "Redo" : "Take back"}
        </button>
      </footer>
    </Dialog>
  );
}

function Effects({ preview: { id, files, otherChanges } }: { preview: Preview }): JSX.Element {
  const [limit, setLimit] = useState(MAX_FILES_SHOWN);
  if (files.length + otherChanges.length === 0) return <Blank icon="info" title="This would change nothing" />;
  return (
    <>
      <h3>
        {files.length > 0 ? `${counted(files.length, "file")} on disk will change like this` : "What will change"}
      </h3>
      <Notice icon="gitBranch" lines={otherChanges} />
      {inTreeOrder(files)
        .slice(0, limit)
        .map((file, at) => (
          <FileCard key={file.id} scope={`preview/${id}`} file={file} eager={at === 0} />
        ))}
      {files.length > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit * 2)}>
          Show more ({counted(files.length - limit, "file")} left)
        </button>
      )}
    </>
  );
}

export function OutcomeToast(): JSX.Element | null {
  const outcome = lastOutcome.value;
  const dismiss = (): void => (lastOutcome.value = undefined);
  useEffect(() => {
    // Problems stay until they are dismissed.
    if (outcome?.problems.length !== 0) return;
    const timer = setTimeout(dismiss, TOAST_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  if (!outcome) return null;
  return (
    <div class="toast" role="status">
      {outcome.problems.length > 0 ? (
        <Icon name="alert" class="modified" />
      ) : (
        <Icon name="checkCircleFill" class="added" />
      )}
      <div class="grow">
        <strong>{outcome.text}</strong>
        {outcome.problems.map((problem) => (
          <p key={problem}>{problem}</p>
        ))}
      </div>
      {outcome.redoable && (
        <button type="button" class="button small" onClick={redo}>
          Redo
        </button>
      )}
      <IconButton icon="x" label="Dismiss" onClick={dismiss} />
    </div>
  );
}
