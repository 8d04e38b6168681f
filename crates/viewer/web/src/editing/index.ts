import { h } from "preact";
import type { Session } from "../session";
import "../ui/editing/editing.css";
import "../ui/editing/overlay.css";
import "../ui/editing/palette.css";
import "../ui/editing/plan.css";
import { EditBar } from "../ui/editing/edit-bar";
import { EditOverlay } from "../ui/editing/edit-overlay";
import { ObjectSection } from "../ui/editing/object-section";
import { PalettePanel } from "../ui/editing/palette-panel";
import type { Extension } from "../ui/extension";
import { Editor, TAB } from "./editor";
import { addShortcuts } from "./keys";
import { Pointer } from "./pointer";

export function createEditing(session: Session): Extension {
  const editor = new Editor(session);
  const pointer = new Pointer(editor);
  addShortcuts(editor, pointer);
  return {
    TopBar: () => h(EditBar, { editor }),
    tab: { title: TAB, Panel: () => h(PalettePanel, { editor }) },
    InspectorSection: ({ object }) => h(ObjectSection, { editor, object }),
    Overlay: ({ pane }) => h(EditOverlay, { editor, pointer, pane }),
    handle: (event) => !session.traveller.isReplay && pointer.handle(event),
  };
}
