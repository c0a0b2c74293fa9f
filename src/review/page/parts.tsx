// Small pieces that several views share.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileRow, LineCounts, StepRow } from "../api.ts";
import { Icon, type IconName } from "./icon.tsx";
import { capitalised, shortTime } from "./words.ts";

export function IconButton(props: { icon: IconName; label: string; onClick: () => void; class?: string }): JSX.Element {
  return (
    <button
      type="button"
      class={`icon-button ${props.class ?? ""}`}
      title={props.label}
      aria-label={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}

export const Time = ({ time }: { time: number }): JSX.Element => (
  <time title={new Date(time).toLocaleString()}>{shortTime(time)}</time>
);

export const STEP_ICONS: Record<StepRow["kind"], IconName> = {
  shell: "terminal",
  write: "pencil",
  tool: "tools",
  save: "archive",
  user: "person",
  undo: "undo",
  redo: "redo",
};

const STATUS_ICONS: Record<FileRow["status"], IconName> = {
  added: "diffAdded",
  deleted: "diffRemoved",
  modified: "diffModified",
  renamed: "diffRenamed",
};

export const StatusIcon = ({ status }: Pick<FileRow, "status">): JSX.Element => (
  <Icon name={STATUS_ICONS[status]} class={status} />
);

export function Marks({ steps }: { steps: readonly StepRow[] }): JSX.Element {
  const undone = steps.filter((step) => step.undone).length;
  return (
    <>
      {steps.some((step) => step.lostWork && !step.undone) && (
        <span class="label danger" title="Deleted or discarded work that git does not have">
          Lost work
        </span>
      )}
      {(undone > 0 || steps.some((step) => step.partlyUndone)) && (
        <span class="label done">
          {undone === steps.length ? (steps[0]?.kind === "undo" ? "Redone" : "Taken back") : "Partly taken back"}
        </span>
      )}
      {steps.some((step) => step.contentGone) && (
        <span class="label" title="Some content is no longer stored">
          Content gone
        </span>
      )}
    </>
  );
}

export function Counts({ counts, bar }: { counts?: LineCounts | null | undefined; bar?: boolean }): JSX.Element | null {
  if (!counts || counts.added + counts.removed === 0) return null;
  const share = (lines: number): number => Math.round((lines * 5) / Math.max(5, counts.added + counts.removed));
  const block = (at: number): string =>
    at < share(counts.added) ? "added" : at < share(counts.added) + share(counts.removed) ? "deleted" : "";
  return (
    <span class="counts">
      {counts.added > 0 && <span class="added">+{counts.added.toLocaleString("en")}</span>}
      {counts.removed > 0 && <span class="deleted">−{counts.removed.toLocaleString("en")}</span>}
      {bar && (
        <span class="bar">
          {[0, 1, 2, 3, 4].map((at) => (
            <i key={at} class={block(at)} />
          ))}
        </span>
      )}
    </span>
  );
}

export function Notice({
  icon,
  tone = "",
  lines,
}: {
  icon: IconName;
  tone?: string;
  lines: readonly string[];
}): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <ul class={`notice ${tone}`}>
      {lines.map((line) => (
        <li key={line}>
          <Icon name={icon} />
          <span>{line}</span>
        </li>
      ))}
    </ul>
  );
}

export function Blank({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="blank">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** What stands in for a reply that failed or has not come yet. */
export const Pending = ({
  error,
  title = "This cannot be shown",
}: {
  error?: string | undefined;
  title?: string;
}): JSX.Element =>
  error ? (
    <Blank icon="alert" title={title}>
      <p>{capitalised(error)}</p>
    </Blank>
  ) : (
    <div class="spinner" role="status" aria-label="Loading" />
  );

export function Dialog(props: {
  title: string;
  class: string;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={props.class} aria-label={props.title} onClose={props.onClose}>
      <header>
        <h2>{props.title}</h2>
        <IconButton icon="x" label="Close" onClick={props.onClose} />
      </header>
      {props.children}
    </dialog>
  );
}
