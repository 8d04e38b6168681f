import { deleteSelected, finishDrawing, restart, retrace, save, shownBy } from "./actions";
import type { Editor } from "./editor";
import type { Pointer } from "./pointer";

export const NAME_FIELD_ID = "object-name";

export function addShortcuts(editor: Editor, pointer: Pointer): void {
  const { session } = editor;
  const add = (keys: string[], does: string, run: (key: string) => unknown) =>
    session.shortcuts.add({
      keys,
      group: "Editing",
      does,
      run: (key) => !editor.dialog && !session.traveller.isReplay && run(key),
    });
  const removeLastPoint = () => {
    const { tool } = editor;
    if (!tool || !("points" in tool)) return false;
    editor.update({ tool: { ...tool, points: tool.points.slice(0, -1) } });
    return true;
  };

  add(["E"], "Edit, or stop editing", () => editor.turn(!editor.isOn));
  add(["Ctrl+Z"], "Undo", () => removeLastPoint() || retrace(editor, "undo"));
  add(["Ctrl+Shift+Z", "Ctrl+Y"], "Redo", () => retrace(editor, "redo"));
  add(["Ctrl+S"], "Save", () => save(editor).catch(shownBy(editor)));
  add(["Shift+R"], "Restart", () => restart(editor));
  add(["F2"], "Rename", () =>
    document.querySelector<HTMLInputElement>(`#${NAME_FIELD_ID}`)?.select(),
  );
  add(
    ["Delete", "Backspace"],
    "Delete",
    () => removeLastPoint() || (editor.isOn && deleteSelected(editor)),
  );
  add(["Enter"], "Finish a route or an area", () => finishDrawing(editor));
  session.shortcuts.add({
    keys: ["Esc"],
    group: "Editing",
    does: "Put down the tool",
    run() {
      const wasBusy = pointer.cancel() || Boolean(editor.tool || editor.menu || editor.dialog);
      editor.update({ tool: undefined, menu: undefined, dialog: undefined });
      return wasBusy;
    },
  });
}
