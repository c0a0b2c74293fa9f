import type { JSX } from "preact";
import { SHORTCUTS } from "./keys.ts";
import { Dialog } from "./parts.tsx";

export function Help({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Keyboard shortcuts" class="help" onClose={onClose}>
      <div class="dialog-body">
        {Object.entries(SHORTCUTS).map(([heading, keys]) => (
          <section key={heading} class="box">
            <h3>{heading}</h3>
            {Object.entries(keys).map(([key, action]) => (
              <div key={key} class="box-row">
                <span class="grow">{action}</span>
                {/^[A-Z]$/.test(key) && <kbd>Shift</kbd>}
                <kbd>{key.replace("Escape", "Esc")}</kbd>
              </div>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
