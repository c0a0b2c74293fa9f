import type { ThemedToken } from "@pierre/diffs";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { BlameView, StepRow } from "../api.ts";
import { linkToScope } from "./address.ts";
import { useReply } from "./client.ts";
import { tokensOf } from "./highlight.ts";
import { logEdition } from "./live.ts";
import { Blank, Pending, Time } from "./parts.tsx";
import { promptTitle, stepTitle } from "./words.ts";

const LINES_AT_ONCE = 2000;

export function Blame({ path, name }: { path: string; name: string }): JSX.Element {
  const [reveal, setReveal] = useState(false);
  const { value, error } = useReply("blame", { path, reveal }, logEdition.value);
  if (!value) return <Pending error={error} />;
  if (value.kind === "note")
    return (
      <Blank icon="file" title="No lines to show">
        <p>{value.text}</p>
      </Blank>
    );
  if (value.kind === "lines") return <BlamedLines path={path} name={name} {...value} />;
  return (
    <Blank icon="lock" title="This file may be private">
      <p>It is ignored by git, named like a key, or outside the project.</p>
      <button type="button" class="button" onClick={() => setReveal(true)}>
        Show content
      </button>
    </Blank>
  );
}

function BlamedLines({
  path,
  name,
  text,
  runs,
}: Extract<BlameView, { kind: "lines" }> & { path: string; name: string }): JSX.Element {
  const [lines, setLines] = useState<ThemedToken[][]>([]);
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  useEffect(() => void tokensOf(name, text).then(setLines), [name, text]);
  let next = 0;
  const blocks = runs.map(({ lines: count, step }) => {
    const start = next;
    next += count;
    const shown = lines.slice(start, Math.min(next, limit));
    return (
      shown.length > 0 && (
        <div key={start} class={`run ${step ? "by-agent" : ""}`}>
          <Author step={step} path={path} />
          <div>
            {shown.map((tokens, at) => (
              <div key={start + at} class="line" data-number={start + at + 1}>
                <code>
                  {tokens.map(({ content, offset, htmlStyle }) => (
                    <span key={offset} style={htmlStyle}>
                      {content}
                    </span>
                  ))}
                </code>
              </div>
            ))}
          </div>
        </div>
      )
    );
  });
  return (
    <>
      <div class="box blame">{blocks}</div>
      {next > limit && (
        <button type="button" class="button" onClick={() => setLimit(limit + LINES_AT_ONCE)}>
          Show more lines
        </button>
      )}
    </>
  );
}

function Author({ step, path }: { step?: StepRow | undefined; path: string }): JSX.Element {
  if (!step) return <div class="author muted">Yours, or older than the history</div>;
  return (
    <a
      class="author"
      href={linkToScope(`step/${step.id}`, path)}
      title={`${promptTitle(step)}\n${step.id}: ${stepTitle(step)}`}
    >
      <span class="words">{promptTitle(step)}</span>
      <Time time={step.time} />
    </a>
  );
}
