import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { ReviewScope, ScopeChanges } from "../api.ts";
import { ChangesHeading } from "./changes-heading.tsx";
import { useReply } from "./client.ts";
import { FileCard } from "./file-card.tsx";
import { FileTree, inTreeOrder } from "./file-tree.tsx";
import { Icon } from "./icon.tsx";
import { useKeys } from "./keys.ts";
import { countLines, TotalCounts } from "./line-counts.tsx";
import { logEdition } from "./live.ts";
import { Blank, IconButton, Notice, Pending } from "./parts.tsx";
import { isViewed, narrow, sideBySide, treeShown, wide } from "./preferences.ts";
import { takeBack } from "./proposal.ts";
import { useReadingPlace } from "./reading-place.ts";
import { comparingFrom, goToPrompt, goToStep } from "./timeline-moves.ts";
import { capitalised, counted } from "./words.ts";

const FILES_AT_ONCE = 1000;

export function ChangesView({ scope, startAt }: { scope: ReviewScope; startAt?: string | undefined }): JSX.Element {
  const { value, error } = useReply("changes", { scope }, logEdition.value);
  useKeys({
    "]": () => goToPrompt(1),
    "[": () => goToPrompt(-1),
    "}": () => goToStep(1),
    "{": () => goToStep(-1),
    c: () => (comparingFrom.value = scope),
    s: () => (sideBySide.value = !sideBySide.value),
    U: () => takeBack(scope),
  });
  if (!value) return <Pending error={error} />;
  return (
    <>
      <ChangesHeading scope={scope} changes={value} />
      <ChangedFiles scope={scope} changes={value} startAt={startAt} />
    </>
  );
}

function ChangedFiles({
  scope,
  changes,
  startAt,
}: {
  scope: ReviewScope;
  changes: ScopeChanges;
  startAt?: string | undefined;
}): JSX.Element {
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  const [buildShown, setBuildShown] = useState(false);
  const [popoverOpen, setPopoverOpen] = useState(false);
  const built = changes.files.filter((file) => file.withheld === "build").length;
  const matching = useMemo(() => {
    const wanted = changes.files.filter((file) => buildShown || file.withheld !== "build" || file.id === startAt);
    return inTreeOrder(wanted.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())));
  }, [changes, filter, buildShown]);
  const files = useMemo(
    () => matching.slice(0, Math.max(limit, matching.findIndex(({ id }) => id === startAt) + 1)),
    [matching, limit],
  );
  const place = useReadingPlace(scope, files, startAt);
  useEffect(() => countLines(scope, files), [files]);

  const treeOpen = wide.value ? treeShown.value : popoverOpen;
  const setTreeOpen = (open: boolean): void => {
    if (wide.value) treeShown.value = open;
    else setPopoverOpen(open);
  };
  useKeys({
    t: () => {
      setTreeOpen(true);
      requestAnimationFrame(() => document.querySelector<HTMLInputElement>(".file-tree input")?.select());
    },
    Escape: () => setPopoverOpen(false),
  });
  const viewed = files.filter(isViewed).length;
  return (
    <>
      {changes.files.length > 0 && (
        <div class="toolbar">
          <IconButton
            icon={wide.value ? (treeOpen ? "sidebarExpand" : "sidebarCollapse") : "listUnordered"}
            label="File tree (t)"
            onClick={() => setTreeOpen(!treeOpen)}
          />
          <strong>{counted(matching.length, "file")}</strong>
          <TotalCounts files={matching} />
          <span class="grow" />
          <span class="progress">
            <progress max={files.length || 1} value={viewed} />
            {viewed} / {files.length} viewed
          </span>
          {!narrow.value && <LayoutSwitch />}
        </div>
      )}
      <div class="changes">
        {changes.files.length > 0 && treeOpen && (
          <FileTree
            files={files}
            filter={filter}
            onFilter={setFilter}
            current={place.file}
            onPick={(file) => {
              setPopoverOpen(false);
              place.goTo(file);
            }}
          />
        )}
        <div class="cards">
          <Notice icon="alert" tone="warning" lines={changes.warnings} />
          <Notice icon="gitBranch" lines={changes.gitChanges.map(capitalised)} />
          <Notice icon="fileDirectoryFill" lines={changes.folderChanges.map(capitalised)} />
          {files.map((file, at) => (
            <FileCard key={file.id} scope={scope} file={file} place={place} eager={at === 0} />
          ))}
          {matching.length > files.length && (
            <button type="button" class="button" onClick={() => setLimit(files.length + FILES_AT_ONCE)}>
              Show more ({counted(matching.length - files.length, "file")} left)
            </button>
          )}
          {built > 0 && !buildShown && (
            <div class="box box-row muted">
              <Icon name="archive" />
              <span class="grow">{counted(built, "file")} of build output</span>
              <button type="button" class="button small" onClick={() => setBuildShown(true)}>
                List them
              </button>
            </div>
          )}
          {filter && files.length === 0 && <Blank icon="search" title="No changed file has that name" />}
          {changes.files.length + changes.gitChanges.length + changes.folderChanges.length === 0 && (
            <Blank icon="check" title="No file differs">
              <p>Taken together, these steps left the files as they were.</p>
            </Blank>
          )}
        </div>
      </div>
    </>
  );
}

function LayoutSwitch(): JSX.Element {
  return (
    <div class="segments" title="Unified or side by side (s)">
      {[false, true].map((split) => (
        <button
          key={split}
          type="button"
          aria-pressed={sideBySide.value === split}
          onClick={() => (sideBySide.value = split)}
        >
          {split ? "Split" : "Unified"}
        </button>
      ))}
    </div>
  );
}
