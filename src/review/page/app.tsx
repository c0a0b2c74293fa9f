import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { address, go } from "./address.ts";
import { ChangesView } from "./changes-view.tsx";
import { FilePage } from "./file-page.tsx";
import { Help } from "./help.tsx";
import { useKeys } from "./keys.ts";
import { timeline, timelineError } from "./live.ts";
import { Blank, Pending } from "./parts.tsx";
import { narrow, switchTheme, timelineShown } from "./preferences.ts";
import { OutcomeToast, TakeBackDialog } from "./preview-dialog.tsx";
import { redo } from "./proposal.ts";
import { SearchView } from "./search-view.tsx";
import { comparingFrom } from "./timeline-moves.ts";
import { TimelinePanel } from "./timeline-panel.tsx";
import { TopBar } from "./top-bar.tsx";

export function App(): JSX.Element {
  const [helpOpen, drawerOpen] = [useSignal(false), useSignal(false)];
  const closeDrawer = (): void => {
    drawerOpen.value = false;
    comparingFrom.value = undefined;
  };
  useSignalEffect(() => {
    if (address.value) closeDrawer();
  });
  useSignalEffect(openLatest);
  const timelineOpen = narrow.value ? drawerOpen : timelineShown;
  const toggleTimeline = (): boolean => (timelineOpen.value = !timelineOpen.value);
  useKeys({ l: toggleTimeline, "?": () => (helpOpen.value = true), d: switchTheme, r: redo, Escape: closeDrawer });
  const withTimeline = timelineOpen.value || comparingFrom.value;
  return (
    <>
      <TopBar onMenu={toggleTimeline} onHelp={() => (helpOpen.value = true)} />
      {withTimeline && narrow.value && (
        <button type="button" class="backdrop" aria-label="Close the timeline" onClick={closeDrawer} />
      )}
      {withTimeline && <TimelinePanel />}
      <main>
        <CurrentView />
      </main>
      <TakeBackDialog />
      <OutcomeToast />
      {helpOpen.value && <Help onClose={() => (helpOpen.value = false)} />}
    </>
  );
}

/** The latest prompt gets an address of its own, so that a newer one does not take the reader's place. */
function openLatest(): void {
  const entries = timeline.value?.entries ?? [];
  const latest = entries.find(({ session }) => session) ?? entries[0];
  if (address.value.view === "latest" && latest) go({ view: "changes", scope: latest.scope }, { replace: true });
}

function CurrentView(): JSX.Element {
  const shown = address.value;
  if (shown.view === "changes") return <ChangesView key={shown.scope} scope={shown.scope} startAt={shown.file} />;
  if (shown.view === "search") return <SearchView text={shown.text} />;
  if (shown.view !== "latest") return <FilePage key={shown.path} {...shown} />;
  if (!timeline.value) return <Pending error={timelineError.value} />;
  return (
    <Blank icon="history" title="No history in this project yet">
      <p>rtk records a step whenever an agent changes a file here.</p>
      <ol>
        <li>
          Run <code>rtk init</code> once, to hook rtk into your agents.
        </li>
        <li>Start an agent in this folder, and ask it for a change.</li>
        <li>Leave this page open. The change shows up by itself.</li>
      </ol>
    </Blank>
  );
}
