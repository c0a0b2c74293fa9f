import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { linkTo, linkToScope } from "./address.ts";
import { useReply } from "./client.ts";
import { Icon } from "./icon.tsx";
import { Blank, Notice, Pending } from "./parts.tsx";
import { StepLine } from "./step-line.tsx";
import { counted } from "./words.ts";

export function SearchView({ text }: { text: string }): JSX.Element {
  const { value, error } = useReply("search", { text });
  useLayoutEffect(() => scroll(0, 0), [text]);
  if (!value) return <Pending error={error} />;
  const { files, edits, mentions, partial } = value;
  return (
    <>
      <header class="heading">
        <h1>Results for “{text}”</h1>
      </header>
      <div class="cards listing">
        <Notice
          icon="info"
          lines={partial ? ["Only the newest matches are listed. A longer text finds older ones."] : []}
        />
        <Group title="Files with that name" count={files.length}>
          {files.map(({ path, name, steps }) => (
            <a key={path} class="box-row" href={linkTo({ view: "history", path })}>
              <Icon name="file" class="muted" />
              <code class="grow">{name}</code>
              <span class="muted">{counted(steps, "step")}</span>
            </a>
          ))}
        </Group>
        <Group title="Steps that added or removed it" count={edits.length}>
          {edits.map(({ step, files }) => (
            <div key={step.id} class="box-row hit">
              <StepLine step={step} file={files[0]?.path} />
              <div class="chips">
                {files.map(({ path, name }) => (
                  <a key={path} href={linkToScope(`step/${step.id}`, path)}>
                    {name}
                  </a>
                ))}
              </div>
            </div>
          ))}
        </Group>
        <Group title="Prompts and commands that mention it" count={mentions.length}>
          {mentions.map(({ step, scope }) => (
            <div key={scope} class="box-row hit">
              <StepLine step={step} scope={scope} />
            </div>
          ))}
        </Group>
        {files.length + edits.length + mentions.length === 0 && (
          <Blank icon="search" title="No step touched that">
            <p>The content of ignored files and keys is not searched.</p>
          </Blank>
        )}
      </div>
    </>
  );
}

function Group({
  title,
  count,
  children,
}: {
  title: string;
  count: number;
  children: ComponentChildren;
}): JSX.Element | null {
  if (count === 0) return null;
  return (
    <section class="box">
      <h3>
        {title} <span class="counter">{count}</span>
      </h3>
      {children}
    </section>
  );
}
