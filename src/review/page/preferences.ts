import { computed, effect, type Signal, signal } from "@preact/signals";
import type { FileRow } from "../api.ts";

const MAX_VIEWED = 5000;

/** A value that the browser keeps. An editor's panel may forbid that, and it then lasts until a reload. */
function kept<Value>(key: string, initial: Value): Signal<Value> {
  const value = signal(initial);
  try {
    value.value = JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
    effect(() => localStorage.setItem(key, JSON.stringify(value.value)));
  } catch {}
  return value;
}

function media(query: string): Signal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}

/** The timeline is a drawer. The style sheets use the same widths. */
export const narrow = media("(width < 900px)");
/** Two columns of code do not fit. */
export const cramped = media("(width < 620px)");
/** The file tree fits beside the diffs. */
export const wide = media("(width >= 1240px)");

const systemIsDark = media("(prefers-color-scheme: dark)");
const chosenTheme = kept<"light" | "dark" | "system">("theme", "system");
const systemTheme = computed(() => (systemIsDark.value ? "dark" : "light"));
export const theme = computed(() => (chosenTheme.value === "system" ? systemTheme.value : chosenTheme.value));
effect(() => document.documentElement.setAttribute("data-theme", theme.value));

export function switchTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  chosenTheme.value = next === systemTheme.value ? "system" : next;
}

export const sideBySide = kept("side-by-side", false);
export const timelineShown = kept("timeline", true);
export const treeShown = kept("tree", true);

/** By version, so a file that changes again is no longer ticked. */
const viewedVersions = kept<string[]>("viewed", []);
const viewedSet = computed(() => new Set(viewedVersions.value));

export const isViewed = ({ version }: FileRow): boolean => viewedSet.value.has(version);

export function toggleViewed(file: FileRow): void {
  const others = viewedVersions.value.filter((version) => version !== file.version);
  viewedVersions.value = isViewed(file) ? others : [...others.slice(-MAX_VIEWED), file.version];
}
