import { type ReadonlySignal, useComputed, useSignalEffect } from "@preact/signals";
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { FileRow } from "../api.ts";
import { Icon } from "./icon.tsx";
import { FileCounts } from "./line-counts.tsx";
import { StatusIcon } from "./parts.tsx";
import { isViewed } from "./preferences.ts";

interface TreeFolder {
  folders: Map<string, TreeFolder>;
  files: FileRow[];
}

interface TreeProps {
  /** The id of the file being read. */
  current: ReadonlySignal<string | undefined>;
  onPick: (file: FileRow) => void;
}

const { compare } = new Intl.Collator("en", { numeric: true });

function treeOf(files: readonly FileRow[]): TreeFolder {
  const root: TreeFolder = { folders: new Map(), files: [] };
  for (const file of files) {
    let folder = root;
    for (const name of file.name.split("/").slice(0, -1)) {
      const child = folder.folders.get(name) ?? { folders: new Map(), files: [] };
      folder.folders.set(name, child);
      folder = child;
    }
    folder.files.push(file);
  }
  return root;
}

/** By name, with each folder's folders before its files. */
export function inTreeOrder(files: readonly FileRow[]): FileRow[] {
  const flatten = ({ folders, files }: TreeFolder): FileRow[] => [
    ...[...folders].sort(([a], [b]) => compare(a, b)).flatMap(([, folder]) => flatten(folder)),
    ...files.sort((a, b) => compare(a.name, b.name)),
  ];
  return flatten(treeOf(files));
}

export function FileTree({
  files,
  filter,
  onFilter,
  ...props
}: TreeProps & { files: FileRow[]; filter: string; onFilter: (text: string) => void }): JSX.Element {
  const root = useMemo(() => treeOf(files), [files]);
  const leaveField = (event: TargetedKeyboardEvent<HTMLInputElement>): void => {
    if (event.key === "Enter" && files[0]) props.onPick(files[0]);
    if (event.key === "Enter" || event.key === "Escape") event.currentTarget.blur();
  };
  return (
    <nav class="file-tree" aria-label="Changed files">
      <label class="field">
        <Icon name="search" />
        <input
          type="search"
          placeholder="Filter files"
          spellcheck={false}
          value={filter}
          onInput={(event) => onFilter(event.currentTarget.value)}
          onKeyDown={leaveField}
        />
      </label>
      <Children folder={root} {...props} />
    </nav>
  );
}

function Children({ folder, ...props }: TreeProps & { folder: TreeFolder }): JSX.Element {
  return (
    <ul>
      {[...folder.folders].map(([name, child]) => (
        <Folder key={name} name={name} folder={child} {...props} />
      ))}
      {folder.files.map((file) => (
        <Leaf key={file.id} file={file} {...props} />
      ))}
    </ul>
  );
}

function Folder({ name, folder, ...props }: TreeProps & { name: string; folder: TreeFolder }): JSX.Element {
  const [open, setOpen] = useState(true);
  const [only, ...others] = folder.folders;
  if (only && others.length + folder.files.length === 0)
    return <Folder name={`${name}/${only[0]}`} folder={only[1]} {...props} />;
  return (
    <li>
      <button type="button" aria-expanded={open} title={name} onClick={() => setOpen(!open)}>
        <Icon name={open ? "fileDirectoryOpenFill" : "fileDirectoryFill"} class="folder" />
        <span class="name">{name || "/"}</span>
      </button>
      {open && <Children folder={folder} {...props} />}
    </li>
  );
}

function Leaf({ file, current, onPick }: TreeProps & { file: FileRow }): JSX.Element {
  const row = useRef<HTMLButtonElement>(null);
  const isCurrent = useComputed(() => current.value === file.id);
  useSignalEffect(() => {
    // Not scrollIntoView, which would move the page too.
    const list = isCurrent.value && row.current?.closest("nav > ul");
    if (!list || !row.current) return;
    const [outer, inner] = [list.getBoundingClientRect(), row.current.getBoundingClientRect()];
    list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  });
  const viewed = isViewed(file);
  return (
    <li>
      <button
        ref={row}
        type="button"
        class={viewed ? "viewed" : ""}
        aria-current={isCurrent.value}
        title={`${file.name} (${file.status})`}
        onClick={() => onPick(file)}
      >
        {viewed ? <Icon name="check" /> : <StatusIcon status={file.status} />}
        <span class="name">{file.name.split("/").at(-1)}</span>
        <FileCounts file={file} />
      </button>
    </li>
  );
}
