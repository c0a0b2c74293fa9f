import { useComputed } from "@preact/signals";
import type { JSX, RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { FileRow, FileView, ReviewScope } from "../api.ts";
import { linkTo } from "./address.ts";
import { useReply } from "./client.ts";
import { Icon } from "./icon.tsx";
import { ImageDiff } from "./image-diff.tsx";
import { countsOf } from "./line-counts.tsx";
import { logEdition } from "./live.ts";
import { Counts, IconButton } from "./parts.tsx";
import { isViewed, toggleViewed } from "./preferences.ts";
import { takeBack } from "./proposal.ts";
import type { ReadingPlace } from "./reading-place.ts";
import { TextDiff } from "./text-diff.tsx";
import { capitalised } from "./words.ts";

/** Drawing more than this takes a noticeable moment, so it waits for a click. Both sides are highlighted whole. */
const LARGE = { changedLines: 1000, hunks: 100, characters: 500_000 };
const LINE_HEIGHT = 20;

interface FileCardProps {
  scope: ReviewScope;
  file: FileRow;
  /** Given where the card is one of a review's, which can be ticked off and reached by keys. */
  place?: ReadingPlace;
  /** Loads without waiting to be scrolled to. */
  eager?: boolean;
}

/** One file's change. Far from the screen it is only an empty box, so that a thousand cost little. */
export function FileCard(props: FileCardProps): JSX.Element {
  const { file, place, eager = false } = props;
  const card = useRef<HTMLElement>(null);
  const near = useNear(card, eager);
  const reached = useRef(false);
  reached.current ||= near;
  const current = useComputed(() => place?.file.value === file.id).value;
  return (
    <section
      ref={card}
      class={`file ${current ? "current" : ""}`}
      data-id={file.id}
      aria-label={file.name}
      onPointerDown={() => {
        if (place && !current) [place.file.value, place.hunk.value] = [file.id, undefined];
      }}
    >
      {reached.current ? (
        <Contents {...props} near={near} current={current} card={card} />
      ) : (
        <div style={{ height: place && isViewed(file) ? 42 : 240 }} />
      )}
    </section>
  );
}

function useNear(element: RefObject<HTMLElement | null>, initial: boolean): boolean {
  const [near, setNear] = useState(initial);
  useEffect(() => {
    const root = element.current?.closest(".dialog-body") ?? document;
    const observer = new IntersectionObserver((seen) => setNear(seen.at(-1)?.isIntersecting ?? false), {
      root,
      rootMargin: "900px 0px",
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return near;
}

function Contents({
  scope,
  file,
  place,
  near,
  current,
  card,
}: FileCardProps & { near: boolean; current: boolean; card: RefObject<HTMLElement | null> }): JSX.Element {
  const inPreview = /^(preview|overlap)\//.test(scope);
  const viewed = place !== undefined && isViewed(file);
  const [folded, setFolded] = useState<boolean | undefined>(undefined);
  useEffect(() => setFolded(undefined), [viewed]);
  const open = !(folded ?? viewed);
  const [revealed, setRevealed] = useState(false);
  const withheld = file.withheld !== undefined && !revealed;
  const query = open && near && !withheld ? { scope, id: file.id, reveal: revealed } : undefined;
  const { value: view, error } = useReply("file", query, inPreview ? "" : `${file.version} ${logEdition.value}`);
  const counts = view?.body.kind === "text" ? view.body.counts : countsOf(file);
  const changedLines = counts ? counts.added + counts.removed : 0;
  /** A card that folds while its header sticks would leave the reader far below it. */
  const keepInSight = (): void => {
    if ((card.current?.getBoundingClientRect().top ?? 0) < 0) card.current?.scrollIntoView();
  };

  const body = (): JSX.Element => {
    const reveal = (label: string, reason: string): JSX.Element => (
      <div class="note">
        <button type="button" class="button small reveal" onClick={() => setRevealed(true)}>
          {label}
        </button>
        {reason}
      </div>
    );
    if (withheld)
      return reveal(
        "Show content",
        file.withheld === "build"
          ? "This file is build output."
          : "This file may be private: it is ignored by git, named like a key, or outside the project.",
      );
    if (error) return <div class="note deleted">{error}</div>;
    if (!view) return <div class="loading" style={{ height: Math.min(changedLines + 10, 40) * LINE_HEIGHT }} />;
    if (view.body.kind === "note") return <div class="note">{view.body.text}</div>;
    if (view.body.kind === "image")
      return <ImageDiff query={{ scope, id: file.id, reveal: revealed }} version={file.version} {...view.body} />;
    const { before, after, takenBack: hunks } = view.body;
    const large =
      changedLines > LARGE.changedLines ||
      hunks.length > LARGE.hunks ||
      Math.max(before.length, after.length) > LARGE.characters;
    if (large && !revealed)
      return reveal("Load diff", "A large diff, or one of a large file, is drawn only on request.");
    const byHunk = !inPreview && view.body.byHunk;
    return (
      <TextDiff
        name={file.name}
        body={view.body}
        split={scope.startsWith("overlap/") || undefined}
        currentHunk={current ? place?.hunk.value : undefined}
        onTakeBack={byHunk ? (hunk) => takeBack(scope, file, hunk) : undefined}
      />
    );
  };
  return (
    <>
      <header class={open ? "" : "folded"}>
        <IconButton
          icon={open ? "chevronDown" : "chevronRight"}
          label={open ? "Fold" : "Open"}
          class="fold"
          onClick={() => {
            keepInSight();
            setFolded(open);
          }}
        />
        <FileName file={file} />
        <Counts counts={counts} bar />
        <FileLabels file={file} view={view} />
        <span class="grow" />
        {!inPreview && <FileActions scope={scope} file={file} takenBack={view?.onDisk === "taken back"} />}
        {place && (
          <label class={`button small tick ${viewed ? "on" : ""}`} title="Viewed (v)">
            <input
              type="checkbox"
              aria-label="Viewed"
              checked={viewed}
              onChange={() => {
                keepInSight();
                toggleViewed(file);
              }}
            />
            <span class="roomy-only">Viewed</span>
          </label>
        )}
      </header>
      {open && <div class="body">{body()}</div>}
    </>
  );
}

function FileName({ file: { name, oldName } }: { file: FileRow }): JSX.Element {
  const full = oldName ? `${oldName} → ${name}` : name;
  // The heading runs right to left, so that a long path loses its start and keeps the file's name.
  return (
    <h3 title={full}>
      <bdi dir="ltr">{full}</bdi>
    </h3>
  );
}

function FileLabels({ file, view }: { file: FileRow; view?: FileView | undefined }): JSX.Element {
  const isPartlyBack =
    view?.onDisk === "changed since" && view.body.kind === "text" && view.body.takenBack.includes(true);
  return (
    <>
      {file.status !== "modified" && <span class={`label roomy-only ${file.status}`}>{capitalised(file.status)}</span>}
      {file.part && (
        <span class="label" title="You edited these lines between two of the agent's changes">
          {file.part}
        </span>
      )}
      {[...(file.modeChange ? [file.modeChange] : []), ...(view?.body.kind === "text" ? view.body.remarks : [])].map(
        (remark) => (
          <span key={remark} class="label">
            {remark}
          </span>
        ),
      )}
      {view?.onDisk === "taken back" && (
        <span class="label done" title="The file on disk is as it was before this change">
          Taken back
        </span>
      )}
      {isPartlyBack && <span class="label done roomy-only">Partly taken back</span>}
      {view?.onDisk === "changed since" && !isPartlyBack && (
        <span class="label roomy-only" title="The file on disk has newer changes">
          Changed since
        </span>
      )}
    </>
  );
}

function FileActions({
  scope,
  file,
  takenBack,
}: {
  scope: ReviewScope;
  file: FileRow;
  takenBack: boolean;
}): JSX.Element {
  return (
    <span class="file-actions">
      <a
        class="icon-button"
        href={linkTo({ view: "history", path: file.path })}
        title="History and blame (h, b)"
        aria-label="History"
      >
        <Icon name="history" />
      </a>
      <button
        type="button"
        class="icon-button take-back-file"
        title="Take back this file (Shift+X)"
        aria-label="Take back file"
        disabled={takenBack}
        onClick={() => takeBack(scope, file)}
      >
        <Icon name="undo" />
      </button>
    </span>
  );
}
