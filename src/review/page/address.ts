import { signal } from "@preact/signals";
import type { ReviewScope } from "../api.ts";

/** What the page shows. All of it is in the address's fragment, so a reload or the back button finds it again. */
export type PageAddress =
  | { view: "latest" }
  | { view: "changes"; scope: ReviewScope; file?: string | undefined }
  | { view: "history" | "blame"; path: string }
  | { view: "search"; text: string };

export const address = signal(parse(location.hash));
// The address says which file to scroll to. Pixels mean nothing while diffs are loading.
history.scrollRestoration = "manual";
addEventListener("hashchange", () => (address.value = parse(location.hash)));

function parse(fragment: string): PageAddress {
  const [, place = "", query] = /^#\/([^?]*)\??(.*)/s.exec(fragment) ?? [];
  const fields = new URLSearchParams(query);
  const file = fields.get("file") ?? undefined;
  if (/^(step|prompt|session|range)\/./.test(place)) return { view: "changes", scope: place as ReviewScope, file };
  if ((place === "history" || place === "blame") && file) return { view: place, path: file };
  return place === "search" ? { view: place, text: fields.get("text") ?? "" } : { view: "latest" };
}

export function linkTo(target: PageAddress): string {
  const field = (name: string, value?: string): string =>
    value ? `?${name}=${encodeURIComponent(value).replaceAll("%2F", "/")}` : "";
  if (target.view === "latest") return "#/";
  if (target.view === "changes") return `#/${target.scope}${field("file", target.file)}`;
  return target.view === "search"
    ? `#/search${field("text", target.text)}`
    : `#/${target.view}${field("file", target.path)}`;
}

export const linkToScope = (scope: ReviewScope, file?: string): string => linkTo({ view: "changes", scope, file });

export function go(target: PageAddress, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", linkTo(target));
  address.value = target;
}

/** Notes the file being read for a reload, without going anywhere. */
export function notePlace(scope: ReviewScope, file?: string): void {
  const shown = parse(location.hash);
  // The reader may have gone elsewhere since the scrolling that this follows.
  if (shown.view === "changes" && shown.scope === scope) history.replaceState(null, "", linkToScope(scope, file));
}

/** The oldest step that an address names. */
export const stepIn = (target: PageAddress): string | undefined =>
  target.view === "changes" ? target.scope.split(/\/|\.\./)[1] : undefined;
