import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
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

const VERSIONS_AT_ONCE = 30;

/** One file's history or blame. */
export function FilePage({ view, path }: { view: "history" | "blame"; path: string }): JSX.Element {
  const [versions, setVersions] = useState(VERSIONS_AT_ONCE);
  const { value, error } = useReply("history", { path, versions }, logEdition.value, path);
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
            <Icon name="history" /> History <span class="counter">{value.total}</span>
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
            <article key={step.id + file.id} class="version">
              <StepLine step={step} file={file.id} />
              <FileCard scope={`step/${step.id}`} file={file} eager={at === 0} />
            </article>
          ))
        )}
        {view === "history" && value.total > versions && (
          <button type="button" class="button" onClick={() => setVersions(versions + VERSIONS_AT_ONCE)}>
            Show older
          </button>
        )}
      </div>
    </>
  );
}
