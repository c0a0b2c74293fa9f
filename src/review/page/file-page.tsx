import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { go, linkTo } from "./address.ts";
import { Blame } from "./blame.tsx";
import { useReply } from "./client.ts";
import { FileCard } from "./file-card.tsx";
import { Icon } from "./icon.tsx";
import { useKeys } from "./keys.ts";
import { logEdition } from "./live.ts";
import { Pending } from "./parts.tsx";
import { sideBySide } from "./preferences.ts";
import { StepLine } from "./step-line.tsx";

/** One file's history or blame. */
export function FilePage({ view, path }: { view: "history" | "blame"; path: string }): JSX.Element {
  const { value, error } = useReply("history", { path }, logEdition.value);
  useLayoutEffect(() => scroll(0, 0), [view]);
  useKeys({
    h: () => go({ view: "history", path }),
    b: () => go({ view: "blame", path }),
    s: () => (sideBySide.value = !sideBySide.value),
  });
  if (!value) return <Pending error={error} />;
  return (
    <>
      <header class="heading with-tabs">
        <h1 class="command">{value.name}</h1>
        <nav class="tabs">
          <a href={linkTo({ view: "history", path })} aria-current={view === "history" && "page"}>
            <Icon name="history" /> History <span class="counter">{value.versions.length}</span>
          </a>
          <a href={linkTo({ view: "blame", path })} aria-current={view === "blame" && "page"}>
            <Icon name="versions" /> Blame
          </a>
        </nav>
      </header>
      <div class="cards listing">
        {view === "blame" ? (
          <Blame path={path} name={value.name} />
        ) : (
          value.versions.map(({ step, file }, at) => (
            <article key={step.id} class="version">
              <StepLine step={step} file={file.path} />
              <FileCard scope={`step/${step.id}`} file={file} eager={at === 0} />
            </article>
          ))
        )}
      </div>
    </>
  );
}
