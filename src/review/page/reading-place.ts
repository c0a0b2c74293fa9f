// The file and hunk that the keys act on. They follow the scrolling, and the keys move them.
import { effect, type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FileRow, ReviewScope } from "../api.ts";
import { go, notePlace } from "./address.ts";
import { useKeys } from "./keys.ts";
import { isViewed, toggleViewed } from "./preferences.ts";

/** Below the bars that stay at the top, in pixels. */
const READING_LINE = 130;

export interface ReadingPlace {
  /** A file's id. */
  file: Signal<string | undefined>;
  /** The index of a hunk in that file. */
  hunk: Signal<number | undefined>;
  goTo(file: FileRow): void;
}

const cards = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>("main .file")];
const cardOf = (id?: string): HTMLElement | undefined => cards().find((card) => card.dataset.id === id);
const hunksIn = (card?: HTMLElement): HTMLElement[] => [...(card?.querySelectorAll<HTMLElement>(".hunk") ?? [])];

export function useReadingPlace(scope: ReviewScope, files: readonly FileRow[], startAt?: string): ReadingPlace {
  /** Where the page itself last scrolled to. Such a move must not choose another file than the one it went to. */
  const ownScroll = useRef(-1);
  const target = useRef<Element | undefined>(undefined);
  const scrollTo = (element: Element | undefined): void => {
    element?.scrollIntoView();
    target.current = element;
    ownScroll.current = scrollY;
  };
  const place = useMemo((): ReadingPlace => {
    const [file, hunk] = [signal(startAt ?? files[0]?.id), signal<number | undefined>(undefined)];
    const goTo = ({ id }: FileRow): void => {
      [file.value, hunk.value] = [id, undefined];
      scrollTo(cardOf(id));
      notePlace(scope, id);
    };
    return { file, hunk, goTo };
  }, []);

  useLayoutEffect(() => {
    const start = files.find(({ id }) => id === startAt);
    if (start) place.goTo(start);
    else scroll(0, 0);
  }, [startAt]);

  // Diffs load above the reader, and a running agent adds files there. Not every browser holds the place by itself.
  const anchor = useRef<{ card: HTMLElement; offset: number } | undefined>(undefined);
  useLayoutEffect(() => {
    const offsetOf = (card: HTMLElement): number => card.getBoundingClientRect().top + scrollY;
    const dropAnchor = (): void => {
      const card = cardOf(place.file.value);
      anchor.current = card && { card, offset: offsetOf(card) };
    };
    const observer = new ResizeObserver(() => {
      const moved = anchor.current?.card.isConnected ? offsetOf(anchor.current.card) - anchor.current.offset : 0;
      // A page of diffs that had not loaded yet may have been too short to reach the target.
      if (scrollY === ownScroll.current && anchor.current?.card.contains(target.current ?? null))
        scrollTo(target.current);
      else if (moved !== 0 && scrollY > 0) scrollBy(0, moved);
      dropAnchor();
    });
    observer.observe(document.body);
    const stopFollowing = effect(dropAnchor);
    return () => {
      observer.disconnect();
      stopFollowing();
    };
  }, []);

  useLayoutEffect(() => {
    let timer: number | undefined;
    const follow = (): void => {
      const chosen = cardOf(place.file.value);
      const hunk = hunksIn(chosen)[place.hunk.value ?? -1];
      const top = (hunk ?? chosen)?.getBoundingClientRect().top ?? -1;
      if (scrollY === ownScroll.current || (top > READING_LINE / 2 && top < innerHeight * 0.7)) return;
      const id = cards().find((card) => card.getBoundingClientRect().bottom > READING_LINE)?.dataset.id;
      [place.file.value, place.hunk.value] = [id, undefined];
      // Browsers limit how often an address may change.
      clearTimeout(timer);
      timer = setTimeout(() => notePlace(scope, scrollY > 0 ? place.file.value : undefined), 200);
    };
    addEventListener("scroll", follow, { passive: true });
    return () => {
      clearTimeout(timer);
      removeEventListener("scroll", follow);
    };
  }, []);

  const index = (): number => files.findIndex(({ id }) => id === place.file.value);
  const moveFile = (direction: 1 | -1): void => {
    const next = files[index() + direction];
    if (next) place.goTo(next);
  };
  const moveHunk = (direction: 1 | -1): void => {
    const hunks = hunksIn(cardOf(place.file.value));
    const firstBelow = hunks.findIndex((hunk) => hunk.getBoundingClientRect().top > READING_LINE / 2);
    const unchosen = (firstBelow === -1 ? hunks.length : firstBelow) - (direction === 1 ? 0 : 1);
    const at = place.hunk.value === undefined ? unchosen : place.hunk.value + direction;
    if (hunks[at]) chooseHunk(hunks, at);
    else if (files[index() + direction]) {
      moveFile(direction);
      const arrived = hunksIn(cardOf(place.file.value));
      if (arrived.length > 0) chooseHunk(arrived, direction === 1 ? 0 : arrived.length - 1);
    }
  };
  const chooseHunk = (hunks: HTMLElement[], at: number): void => {
    place.hunk.value = at;
    scrollTo(hunks[at]);
  };
  const withFile = (action: (file: FileRow) => void) => (): void => {
    const file = files[index()];
    if (file) action(file);
  };
  /** Keys press the card's own buttons, so each action is defined once. */
  const press = (selector: string) => (): void =>
    cardOf(place.file.value)?.querySelector<HTMLElement>(selector)?.click();
  useKeys({
    j: () => moveFile(1),
    k: () => moveFile(-1),
    n: () => moveHunk(1),
    p: () => moveHunk(-1),
    v: withFile((file) => {
      toggleViewed(file);
      const next = isViewed(file) && files.slice(index()).find((other) => !isViewed(other));
      requestAnimationFrame(() => place.goTo(next || file));
    }),
    o: () => press(cardOf(place.file.value)?.querySelector(".reveal") ? ".reveal" : ".fold")(),
    x: () =>
      place.hunk.value === undefined
        ? moveHunk(1)
        : hunksIn(cardOf(place.file.value))[place.hunk.value]?.querySelector("button")?.click(),
    X: press(".take-back-file"),
    h: withFile(({ path }) => go({ view: "history", path })),
    b: withFile(({ path }) => go({ view: "blame", path })),
  });
  return place;
}
