import { useComputed } from "@preact/signals";
import type { ComponentChildren, JSX, TargetedMouseEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ReviewScope, StepRow, TimelineEntry } from "../api.ts";
import { linkToScope } from "./address.ts";
import { Icon } from "./icon.tsx";
import { showOlderEntries, timeline } from "./live.ts";
import { IconButton, Marks, STEP_ICONS, Time } from "./parts.tsx";
import { compare, comparingFrom, openEntry, shownScope, stepsOf } from "./timeline-moves.ts";
import { agentName, counted, promptTitle, stepTitle } from "./words.ts";

const STEPS_AT_ONCE = 12;

export function TimelinePanel(): JSX.Element {
  const { entries = [], olderEntries = 0 } = timeline.value ?? {};
  const covered = useComputed(() => {
    const scope = shownScope.value;
    return new Set(scope && /^(range|session)\//.test(scope) ? stepsOf(scope) : []);
  }).value;
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    panel.current?.querySelector("[aria-current=page]")?.scrollIntoView({ block: "nearest" });
  }, [shownScope.value, entries.length > 0]);

  // Each hunk that is taken back is an entry, and a review's worth of them would push the prompts out of sight.
  const [unfolded, setUnfolded] = useState(false);
  const isUsers = (entry?: TimelineEntry): boolean =>
    !!entry && !entry.session && entry !== openEntry.value && !entry.steps[0].lostWork;
  const isFolded = (at: number): boolean =>
    !unfolded && [-2, -1, 0, 1].every((offset) => isUsers(entries[at + offset]));

  let session: string | undefined;
  const rows = entries.flatMap((entry, at) => {
    if (isFolded(at) && (isFolded(at - 1) || isFolded(at + 1))) {
      const length = entries.slice(at).findIndex((_, next) => !isFolded(at + next + 1)) + 1;
      return isFolded(at - 1) ? (
        []
      ) : (
        <li key={entry.scope} class="entry fold">
          <button type="button" class="step link" onClick={() => setUnfolded(true)}>
            Show {length} more
          </button>
        </li>
      );
    }
    const startsSession = entry.session !== undefined && entry.session !== session;
    session = entry.session ?? session;
    const row = <Entry key={entry.scope} entry={entry} covered={entry.steps.some((step) => covered.has(step))} />;
    return startsSession ? [<SessionHeading key={`session ${entry.scope}`} entry={entry} />, row] : row;
  });
  return (
    <nav ref={panel} class="timeline" aria-label="Timeline">
      {comparingFrom.value && (
        <div class="comparing">
          <Icon name="gitCompare" />
          <span class="grow">Choose the other end</span>
          <IconButton icon="x" label="Cancel" onClick={() => (comparingFrom.value = undefined)} />
        </div>
      )}
      <ol>{rows}</ol>
      {timeline.value && entries.length === 0 && <p class="muted">Prompts and their steps will be listed here.</p>}
      {olderEntries > 0 && (
        <button type="button" class="button" onClick={showOlderEntries}>
          Show older ({olderEntries.toLocaleString("en")})
        </button>
      )}
    </nav>
  );
}

function ScopeLink(props: {
  scope: ReviewScope;
  class: string;
  title?: string;
  children: ComponentChildren;
}): JSX.Element {
  const pick = (event: TargetedMouseEvent<HTMLAnchorElement>): void => {
    // After a click of the mouse, the next key would draw a focus ring around a link that the reader has left.
    if (event.detail > 0) event.currentTarget.blur();
    const from = comparingFrom.value ?? (event.shiftKey ? shownScope.value : undefined);
    if (!from) return;
    event.preventDefault();
    compare(from, props.scope);
  };
  return (
    <a
      class={props.class}
      title={props.title}
      href={linkToScope(props.scope)}
      aria-current={shownScope.value === props.scope && "page"}
      onClick={pick}
    >
      {props.children}
    </a>
  );
}

function SessionHeading({ entry }: { entry: TimelineEntry }): JSX.Element {
  const oldest = timeline.value?.entries.findLast(({ session }) => session === entry.session) ?? entry;
  const [{ id, agent }] = oldest.steps;
  return (
    <li>
      <ScopeLink scope={`session/${id}`} class="session" title="All that this session changed">
        <strong>{agentName(agent)}</strong>
        <span class="grow">session {entry.session?.slice(0, 8)}</span>
        <Icon name="stack" />
      </ScopeLink>
    </li>
  );
}

function Entry({ entry, covered }: { entry: TimelineEntry; covered: boolean }): JSX.Element {
  const { scope, steps } = entry;
  const [first] = steps;
  const state = `${covered ? "covered" : ""} ${steps.every((step) => step.undone) ? "undone" : ""}`;
  if (scope.startsWith("step/")) {
    return (
      <li class={`entry aside ${state}`}>
        <ScopeLink scope={scope} class="row" title={stepTitle(first)}>
          <span class="badge">
            <Icon name={STEP_ICONS[first.kind]} />
          </span>
          <span class="words">{stepTitle(first)}</span>
          {first.lostWork && !first.undone ? (
            <Marks steps={steps} />
          ) : first.unconfirmed ? (
            <span class="label">May not have run</span>
          ) : (
            <Time time={first.time} />
          )}
        </ScopeLink>
      </li>
    );
  }
  return (
    <li class={`entry ${state}`}>
      <ScopeLink scope={scope} class="row">
        <span class="badge">
          <Icon name="comment" />
        </span>
        <span class="words">{promptTitle(first)}</span>
        <span class="meta">
          <span>
            <Time time={first.time} /> · {counted(steps.length, "step")}
          </span>
          <Marks steps={steps} />
        </span>
      </ScopeLink>
      {openEntry.value === entry && <Steps steps={steps} />}
    </li>
  );
}

function Steps({ steps }: { steps: StepRow[] }): JSX.Element {
  const [all, setAll] = useState(false);
  const fits = (step: StepRow, at: number): boolean =>
    all ||
    Math.min(at, steps.length - 1 - at) < STEPS_AT_ONCE / 2 ||
    step.lostWork ||
    shownScope.value === `step/${step.id}`;
  const hidden = steps.filter((step, at) => !fits(step, at));
  return (
    <ol class="steps">
      {steps.map((step, at) =>
        fits(step, at) ? (
          <li key={step.id} class={step.undone ? "undone" : ""}>
            <ScopeLink scope={`step/${step.id}`} class="step" title={step.command}>
              <Icon name={STEP_ICONS[step.kind]} />
              <span class="words">{step.kind === "write" ? step.command.replace(/\S*\//g, "") : stepTitle(step)}</span>
              {step.lostWork && !step.undone && <Icon name="alert" class="deleted" />}
            </ScopeLink>
          </li>
        ) : (
          step === hidden[0] && (
            <li key="more">
              <button type="button" class="step link" onClick={() => setAll(true)}>
                Show {counted(hidden.length, "more step")}
              </button>
            </li>
          )
        ),
      )}
    </ol>
  );
}
