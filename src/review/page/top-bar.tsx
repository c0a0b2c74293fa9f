import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { address, go } from "./address.ts";
import { Icon } from "./icon.tsx";
import { useKeys } from "./keys.ts";
import { connected, timeline } from "./live.ts";
import { IconButton } from "./parts.tsx";
import { switchTheme, theme } from "./preferences.ts";
import { redo } from "./proposal.ts";

export function TopBar({ onMenu, onHelp }: { onMenu: () => void; onHelp: () => void }): JSX.Element {
  const project = timeline.value?.project;
  useEffect(() => {
    if (project) document.title = `${project} · rtk review`;
  }, [project]);
  return (
    <header class="top-bar">
      <IconButton icon="threeBars" label="Timeline (l)" onClick={onMenu} />
      <a class="brand" href="#/" title="The latest prompt">
        <span class="logo roomy-only">rtk</span>
        <strong>{project}</strong>
      </a>
      {connected.value ? (
        <span class="connection" title="New steps show up by themselves">
          <span class="roomy-only">Live</span>
        </span>
      ) : (
        <span class="connection lost" role="alert" title="Run rtk review again, and open the address that it prints">
          Stopped
        </span>
      )}
      <SearchField />
      {timeline.value?.canRedo && (
        <button type="button" class="button" aria-label="Redo" title="Redo what was last taken back (r)" onClick={redo}>
          <Icon name="redo" />
          <span class="roomy-only">Redo</span>
        </button>
      )}
      <IconButton icon={theme.value === "dark" ? "sun" : "moon"} label="Light or dark (d)" onClick={switchTheme} />
      <IconButton icon="question" label="Keyboard shortcuts (?)" class="roomy-only" onClick={onHelp} />
    </header>
  );
}

function SearchField(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const searched = address.value.view === "search" ? address.value.text : "";
  useEffect(() => {
    if (input.current) input.current.value = searched;
  }, [searched]);
  useKeys({ "/": () => input.current?.select(), Escape: () => input.current?.blur() });
  const submit = (event: Event): void => {
    event.preventDefault();
    if (input.current?.value) go({ view: "search", text: input.current.value });
    input.current?.blur();
  };
  return (
    <form class="field search" onSubmit={submit}>
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search the history"
        placeholder="Search files, code and prompts"
        spellcheck={false}
      />
      <kbd class="roomy-only">/</kbd>
    </form>
  );
}
