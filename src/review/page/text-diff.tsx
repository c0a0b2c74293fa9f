import {
  type DiffLineAnnotation,
  FileDiff,
  type FileDiffMetadata,
  getFiletypeFromFileName,
  getLineAnnotationName,
  type Hunk,
  processFile,
} from "@pierre/diffs";
import { createElement, type JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FileBody } from "../api.ts";
import { THEMES } from "./highlight.ts";
import { Icon } from "./icon.tsx";
import { cramped, narrow, sideBySide, theme } from "./preferences.ts";

/** The diff view draws inside a shadow root, which the page's style sheet does not reach. Its variables do. */
const INNER_STYLE = `
  :host { --diffs-bg: var(--canvas); }
  [data-line-type=change-addition] { --diffs-computed-diff-line-bg: var(--added-line); }
  [data-line-type=change-deletion] { --diffs-computed-diff-line-bg: var(--deleted-line); }
  [data-column-number][data-line-type=change-addition] { --diffs-computed-diff-line-bg: var(--added-number); color: var(--text); }
  [data-column-number][data-line-type=change-deletion] { --diffs-computed-diff-line-bg: var(--deleted-number); color: var(--text); }
  [data-indicators=classic] [data-line] { padding-inline-start: 3ch; }
  [data-indicators=classic] [data-line][data-line-type]::before { left: 1ch; color: var(--text); }
  [data-content-buffer], [data-gutter-buffer=buffer] { background: var(--canvas-subtle); }
  [data-expand-button] { background: var(--hunk-number); border: 0; }
  [data-expand-button]:hover { background: var(--accent-strong); color: white; }
  [data-no-newline] { padding-inline-start: 3ch; }
  [data-no-newline]::before { display: none; }
  [data-taken-back] { opacity: 0.45; }
  [data-separator-content] { padding-inline: 12px; }
  [data-line]:has(+ [data-line-annotation]), [data-line-annotation]:first-child + [data-line] {
    padding-inline-end: var(--hunk-button-room);
  }
`;

interface TextDiffProps {
  name: string;
  body: Extract<FileBody, { kind: "text" }>;
  /** Side by side wherever that fits, whatever the user chose. */
  split?: boolean | undefined;
  currentHunk?: number | undefined;
  onTakeBack?: ((hunk: number) => void) | undefined;
}

export function TextDiff({ name, body, split, currentHunk, onTakeBack }: TextDiffProps): JSX.Element {
  const container = useRef<HTMLElement>(null);
  const fileDiff = useMemo(() => parse(name, body), [name, body.patch, body.before]);
  const anchors = useMemo(() => fileDiff.hunks.map(anchorOf), [fileDiff]);
  const twoSided = body.before !== "" && body.after !== "";
  const diffStyle = twoSided && (split ? !cramped.value : sideBySide.value && !narrow.value) ? "split" : "unified";
  const view = useMemo(() => new FileDiff(undefined, undefined), []);
  useLayoutEffect(() => () => view.cleanUp(), []);
  useLayoutEffect(() => {
    view.setOptions({
      diffStyle,
      theme: THEMES,
      themeType: theme.value,
      preferredHighlighter: "highlights",
      overflow: "wrap",
      diffIndicators: "classic",
      hunkSeparators: "line-info-basic",
      lineDiffType: "word-alt",
      expansionLineCount: 20,
      disableFileHeader: true,
      unsafeCSS: INNER_STYLE,
      onPostRender: (element) =>
        fade(
          element,
          fileDiff.hunks.filter((_, at) => body.takenBack[at]),
        ),
    });
    view.render({
      fileDiff,
      lineAnnotations: anchors,
      fileContainer: container.current ?? undefined,
      forceRender: true,
    });
  }, [fileDiff, diffStyle, theme.value, body.takenBack.join()]);

  const controls = body.takenBack.map((takenBack, at) => (
    <div
      key={anchors[at]?.lineNumber}
      slot={anchors[at] && getLineAnnotationName(anchors[at])}
      class={`hunk ${at === currentHunk ? "current" : ""} ${anchors[at]?.lineNumber ? "" : "at-top"}`}
    >
      {onTakeBack && takenBack && <span class="label done">Taken back</span>}
      {onTakeBack && !takenBack && (
        <button
          type="button"
          class="button small"
          aria-label="Take back hunk"
          title="Take back this hunk (x)"
          onClick={() => onTakeBack(at)}
        >
          <Icon name="undo" />
          <span class="roomy-only">Take back</span>
        </button>
      )}
    </div>
  ));
  return createElement("diffs-container", { ref: container, class: onTakeBack && "with-buttons" }, controls);
}

/** The patch names no file, so that no name can pass for a part of it. */
function parse(name: string, { patch, before, after }: TextDiffProps["body"]): FileDiffMetadata {
  const [oldFile, newFile] = [before, after].map((contents) => ({ name, contents }));
  const parsed = processFile(`--- file\n+++ file\n${patch}`, {
    oldFile,
    newFile,
    isGitDiff: false,
    throwOnError: true,
  });
  return { ...(parsed as FileDiffMetadata), lang: getFiletypeFromFileName(name) };
}

function fade({ shadowRoot }: HTMLElement, hunks: readonly Hunk[]): void {
  for (const line of shadowRoot?.querySelectorAll<HTMLElement>("[data-line-type^=change]") ?? []) {
    const index = Number.parseInt(line.dataset.lineIndex ?? "", 10);
    const isIn = ({ unifiedLineStart: start, unifiedLineCount: count }: Hunk): boolean =>
      index >= start && index < start + count;
    line.toggleAttribute("data-taken-back", hunks.some(isIn));
  }
}

/** The line just above a hunk's first change; 0 at the top of the file. */
function anchorOf({ additionStart, hunkContent: [first] }: Hunk): DiffLineAnnotation {
  return { side: "additions", lineNumber: first?.type === "context" ? additionStart + first.lines - 1 : 0 };
}
