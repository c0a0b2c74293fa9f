import type { JSX } from "preact";
import type { ReviewScope, StepRow } from "../api.ts";
import { linkToScope } from "./address.ts";
import { Icon } from "./icon.tsx";
import { Marks, STEP_ICONS, Time } from "./parts.tsx";
import { agentName, promptTitle, stepTitle } from "./words.ts";

/** A step in a list: the prompt that asked for it, then who ran what, and when. */
export function StepLine({
  step,
  scope,
  file,
}: {
  step: StepRow;
  scope?: ReviewScope;
  file?: string | undefined;
}): JSX.Element {
  return (
    <div class="step-line">
      <span class="badge">
        <Icon name={scope?.startsWith("prompt/") ? "comment" : STEP_ICONS[step.kind]} />
      </span>
      <a class="words" href={linkToScope(scope ?? `step/${step.id}`, file)}>
        {promptTitle(step)}
      </a>
      <span class="meta">
        <span class="facts">
          {step.agent && <span>{agentName(step.agent)}</span>}
          <Time time={step.time} />
          {step.promptWords && !scope?.startsWith("prompt/") && <code>{stepTitle(step)}</code>}
        </span>
        <Marks steps={[step]} />
      </span>
      <code class="id roomy-only">{step.id}</code>
    </div>
  );
}
