import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ReviewScope, ScopeChanges, StepRow } from "../api.ts";
import { linkToScope } from "./address.ts";
import { Icon } from "./icon.tsx";
import { Marks, Time } from "./parts.tsx";
import { takeBack } from "./proposal.ts";
import { comparingFrom, neighbourPrompt } from "./timeline-moves.ts";
import { agentName, capitalised, counted, promptTitle, stepTitle } from "./words.ts";

const LONG_TITLE = 160;
const LONGEST_END = 40;

const shortened = (words: string): string =>
  words.length > LONGEST_END ? `${words.slice(0, LONGEST_END).trim()}…` : words;

export function ChangesHeading({ scope, changes }: { scope: ReviewScope; changes: ScopeChanges }): JSX.Element {
  const [whole, setWhole] = useState(false);
  const { steps, promptCount } = changes;
  const [kind = ""] = scope.split("/");
  const [first, last] = [steps[0], steps.at(-1)] as [StepRow, StepRow];
  const titles: Record<string, string> = {
    step: stepTitle(first),
    prompt: promptTitle(first),
    session: `${agentName(first.agent)} session`,
    range: `From “${shortened(promptTitle(first))}” through “${shortened(promptTitle(last))}”`,
  };
  const title = titles[kind] ?? "";
  const long = title.length > LONG_TITLE;
  const newer = kind === "prompt" && neighbourPrompt(-1);
  return (
    <header class="heading">
      <div class="grow">
        <h1 class={`${kind === "step" && first.kind === "shell" ? "command" : ""} ${long ? "long" : ""}`}>
          {long && !whole ? `${title.slice(0, LONG_TITLE)}… ` : title}
          {long && !whole && (
            <button type="button" class="link" onClick={() => setWhole(true)}>
              Show all
            </button>
          )}
        </h1>
        <p class="meta">
          <span class="label kind">{kind === "range" ? "Comparison" : capitalised(kind)}</span>
          <Marks steps={steps} />
          <span class="facts">
            {kind === "step" && <code>{first.id}</code>}
            {first.agent && (kind === "step" || kind === "prompt") && (
              <a href={linkToScope(`session/${first.id}`)} title="All that this session changed">
                {agentName(first.agent)}
              </a>
            )}
            {(kind === "session" || kind === "range") && <span>{counted(promptCount, "prompt")}</span>}
            {kind !== "step" && <span>{counted(steps.length, "step")}</span>}
            <Time time={first.time} />
            {newer && (
              <a class="accent" href={linkToScope(newer)}>
                Newer prompt
              </a>
            )}
          </span>
        </p>
        {kind === "step" && first.promptWords && (
          <a class="parent" href={linkToScope(`prompt/${first.id}`)}>
            <Icon name="comment" />
            <span>{first.promptWords}</span>
          </a>
        )}
      </div>
      <div class="actions">
        <button
          type="button"
          class="button"
          title="Compare with another point in the timeline (c)"
          onClick={() => (comparingFrom.value = scope)}
        >
          <Icon name="gitCompare" />
          Compare
        </button>
        <button
          type="button"
          class="button danger"
          title="Shows a preview first (Shift+U)"
          disabled={steps.every((step) => step.undone)}
          onClick={() => takeBack(scope)}
        >
          <Icon name="undo" />
          Take back {kind === "range" ? "these steps" : kind}
        </button>
      </div>
    </header>
  );
}
