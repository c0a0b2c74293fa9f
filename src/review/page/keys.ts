import { useLayoutEffect, useRef } from "preact/hooks";

/** Each key and what it does, under the headings of the help. */
export const SHORTCUTS = {
  Move: {
    j: "Next file",
    k: "Previous file",
    n: "Next hunk",
    p: "Previous hunk",
    "]": "Older prompt",
    "[": "Newer prompt",
    "}": "Next step",
    "{": "Previous step",
  },
  Review: {
    v: "Tick the file as viewed",
    o: "Open or fold the file",
    x: "Take back the hunk",
    X: "Take back the file",
    U: "Take back all that is shown",
    r: "Redo",
  },
  Find: {
    "/": "Search",
    t: "Filter files",
    h: "The file's history",
    b: "The file's blame",
    c: "Compare with another point",
  },
  View: {
    s: "Unified or side by side",
    l: "Show or hide the timeline",
    d: "Light or dark",
    "?": "These keys",
    Escape: "Close or cancel",
  },
} as const;

type Shortcut = { [Group in keyof typeof SHORTCUTS]: keyof (typeof SHORTCUTS)[Group] }[keyof typeof SHORTCUTS];

/** Binds keys while the component is shown. They rest while the user types or a dialog is open. */
export function useKeys(actions: Partial<Record<Shortcut, () => unknown>>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const action = latest.current[event.key as Shortcut];
      const typing = event.key !== "Escape" && (event.target as Element).matches("input[type=search]");
      // Many keyboards need AltGr for brackets, which Windows reports as Ctrl with Alt.
      const browsersOwn = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^\w$/.test(event.key));
      if (!action || typing || browsersOwn || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}
