import { restart, retrace, save, shownBy } from "../../editing/actions";
import type { Editor } from "../../editing/editor";
import { useSignals } from "../hooks";
import { Glyph, GlyphButton } from "./controls";
import { Dialogs } from "./dialogs";

/** The part of the top bar that is about the scenario's text. */
export function EditBar({ editor }: { editor: Editor }) {
  useSignals([editor.changed, editor.session.connection.changed]);
  const { status, isOn } = editor;
  if (!status || !editor.isEditable) return null;
  return (
    <>
      <fieldset class="button-group edit-bar" aria-label="Editing" disabled={!editor.session.live}>
        <button
          type="button"
          aria-pressed={isOn}
          title="Edit the scenario (E)"
          onClick={() => editor.turn(!isOn)}
        >
          <Glyph name="edit" /> Edit
        </button>
        {isOn &&
          (["undo", "redo"] as const).map((command) => {
            const [label, keys] =
              command === "undo" ? ["Undo", "Ctrl+Z"] : ["Redo", "Ctrl+Shift+Z"];
            return (
              <GlyphButton
                key={command}
                name={command}
                label={label}
                title={`${label}${status[command] ? `: ${status[command]}` : ""} (${keys})`}
                disabled={!status[command]}
                onClick={() => retrace(editor, command)}
              />
            );
          })}
        {(isOn || status.is_unsaved) && (
          <button
            type="button"
            class="save"
            data-unsaved={status.is_unsaved}
            title={`${status.is_unsaved ? "There are unsaved changes. " : ""}Save ${status.file ?? "as a new file"} (Ctrl+S)`}
            onClick={() => save(editor).catch(shownBy(editor))}
          >
            {status.is_unsaved || !status.file ? "Save" : "Saved"}
          </button>
        )}
        <GlyphButton
          name="restart"
          label="Restart"
          title="Restart from the beginning (Shift+R)"
          onClick={() => restart(editor)}
        />
      </fieldset>
      <Dialogs editor={editor} />
    </>
  );
}
