import alert from "@primer/octicons/build/svg/alert-16.svg";
import archive from "@primer/octicons/build/svg/archive-16.svg";
import check from "@primer/octicons/build/svg/check-16.svg";
import checkCircleFill from "@primer/octicons/build/svg/check-circle-fill-16.svg";
import chevronDown from "@primer/octicons/build/svg/chevron-down-16.svg";
import chevronRight from "@primer/octicons/build/svg/chevron-right-16.svg";
import comment from "@primer/octicons/build/svg/comment-16.svg";
import diffAdded from "@primer/octicons/build/svg/diff-added-16.svg";
import diffModified from "@primer/octicons/build/svg/diff-modified-16.svg";
import diffRemoved from "@primer/octicons/build/svg/diff-removed-16.svg";
import diffRenamed from "@primer/octicons/build/svg/diff-renamed-16.svg";
import file from "@primer/octicons/build/svg/file-16.svg";
import fileDirectoryFill from "@primer/octicons/build/svg/file-directory-fill-16.svg";
import fileDirectoryOpenFill from "@primer/octicons/build/svg/file-directory-open-fill-16.svg";
import gitBranch from "@primer/octicons/build/svg/git-branch-16.svg";
import gitCompare from "@primer/octicons/build/svg/git-compare-16.svg";
import history from "@primer/octicons/build/svg/history-16.svg";
import info from "@primer/octicons/build/svg/info-16.svg";
import listUnordered from "@primer/octicons/build/svg/list-unordered-16.svg";
import lock from "@primer/octicons/build/svg/lock-16.svg";
import moon from "@primer/octicons/build/svg/moon-16.svg";
import pencil from "@primer/octicons/build/svg/pencil-16.svg";
import person from "@primer/octicons/build/svg/person-16.svg";
import question from "@primer/octicons/build/svg/question-16.svg";
import redo from "@primer/octicons/build/svg/redo-16.svg";
import search from "@primer/octicons/build/svg/search-16.svg";
import sidebarCollapse from "@primer/octicons/build/svg/sidebar-collapse-16.svg";
import sidebarExpand from "@primer/octicons/build/svg/sidebar-expand-16.svg";
import stack from "@primer/octicons/build/svg/stack-16.svg";
import sun from "@primer/octicons/build/svg/sun-16.svg";
import terminal from "@primer/octicons/build/svg/terminal-16.svg";
import threeBars from "@primer/octicons/build/svg/three-bars-16.svg";
import tools from "@primer/octicons/build/svg/tools-16.svg";
import undo from "@primer/octicons/build/svg/undo-16.svg";
import versions from "@primer/octicons/build/svg/versions-16.svg";
import x from "@primer/octicons/build/svg/x-16.svg";
import type { JSX } from "preact";

const ICONS = {
  alert,
  archive,
  check,
  checkCircleFill,
  chevronDown,
  chevronRight,
  comment,
  diffAdded,
  diffModified,
  diffRemoved,
  diffRenamed,
  file,
  fileDirectoryFill,
  fileDirectoryOpenFill,
  gitBranch,
  gitCompare,
  history,
  info,
  listUnordered,
  lock,
  moon,
  pencil,
  person,
  question,
  redo,
  search,
  sidebarCollapse,
  sidebarExpand,
  stack,
  sun,
  terminal,
  threeBars,
  tools,
  undo,
  versions,
  x,
};

export type IconName = keyof typeof ICONS;

export function Icon({ name, class: extra = "" }: { name: IconName; class?: string }): JSX.Element {
  const outlines = [...ICONS[name].matchAll(/ d="([^"]+)"/g)];
  return (
    <svg class={`icon ${extra}`} viewBox="0 0 16 16" aria-hidden="true">
      {outlines.map(([, outline]) => (
        <path key={outline} d={outline} />
      ))}
    </svg>
  );
}
