import { useEffect, useRef, useState } from "preact/hooks";
import { input } from "../input";
import { helpRows } from "../input/help-rows";
import type { Shortcuts } from "../shortcuts";
import { IconButton } from "./icon-button";

/** A button, and the list of all keyboard shortcuts that it opens. */
export function Help({ shortcuts }: { shortcuts: Shortcuts }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setOpen] = useState(false);
  useEffect(
    () =>
      shortcuts.add({ keys: ["?"], group: "Panels", does: "This list", run: () => setOpen(true) }),
    [],
  );
  useEffect(() => (isOpen ? dialog.current?.showModal() : dialog.current?.close()), [isOpen]);
  const all = isOpen ? helpRows(input, shortcuts) : [];
  return (
    <>
      <IconButton
        icon="help"
        label="Keyboard shortcuts"
        shortcut="?"
        onClick={() => setOpen(true)}
      />
      <dialog
        ref={dialog}
        class="card help"
        aria-label="Keyboard shortcuts"
        closedby="any"
        onClose={() => setOpen(false)}
      >
        <header>
          <h2>Keyboard shortcuts</h2>
          <IconButton
            icon="close"
            label="Close the list"
            shortcut="Esc"
            onClick={() => setOpen(false)}
          />
        </header>
        <div class="columns">
          {[...new Set(all.map(({ group }) => group))].map((title) => (
            <section key={title}>
              <h3>{title}</h3>
              {all
                .filter(({ group }) => group === title)
                .map(({ keys, does }) => (
                  <p key={does}>
                    <span>{does}</span>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </p>
                ))}
            </section>
          ))}
        </div>
      </dialog>
    </>
  );
}
