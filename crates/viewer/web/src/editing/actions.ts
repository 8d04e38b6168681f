// What buttons, keys and drops do.

import { MOST_UPLOAD_BYTES, Refusal, upload } from "./api";
import type { Editor } from "./editor";
import { written } from "./geometry";
import type { Order } from "./orders";

export async function save(editor: Editor, file?: string, overwrite = false): Promise<void> {
  if (!file && !editor.status?.file) return editor.update({ dialog: { kind: "save" } });
  try {
    await editor.attempt({ command: "save", file, overwrite });
    editor.update({ dialog: undefined });
    editor.tell([`Saved ${editor.status?.file} in ${editor.status?.folder}.`]);
  } catch (error) {
    if (!(error instanceof Refusal && error.isConflict)) throw error;
    const go = () => void save(editor, file, true).catch(shownBy(editor));
    editor.update({
      dialog: { kind: "confirm", question: error.message, answer: "Overwrite", go },
    });
  }
}

export function shownBy(editor: Editor): (error: Error) => void {
  return (error) => editor.session.notify(error.message);
}

export function restart(editor: Editor): void {
  void editor.apply({ command: "restart", paused: true });
}

export function retrace(editor: Editor, command: "undo" | "redo"): void {
  editor.update({ draft: undefined });
  void editor.apply({ command });
}

export async function deleteSelected(editor: Editor): Promise<void> {
  const object = editor.session.selected?.id;
  if (object && (await editor.apply({ command: "delete", object })))
    editor.session.select(undefined);
}

/** Adds the route or the area that is being drawn. Says whether one was. */
export function finishDrawing(editor: Editor): boolean {
  const { tool } = editor;
  if (tool?.kind !== "route" && tool?.kind !== "area") return false;
  const fewest = tool.kind === "route" ? 2 : 3;
  if (tool.points.length < fewest) {
    editor.tell([`It needs at least ${fewest} points.`]);
  } else {
    editor.update({ tool: undefined });
    void editor.apply({
      command: "add",
      list: tool.kind,
      keys: { points: tool.points.map(written) },
    });
  }
  return true;
}

export async function giveOrder(
  editor: Editor,
  object: string,
  { title, step }: Order,
): Promise<void> {
  editor.update({ menu: undefined });
  if (!(await editor.apply({ command: "task", object, task: step }))) return;
  const when =
    editor.session.mirror.clock?.state === "paused" ? " It starts when the clock runs." : "";
  editor.tell([`Order given: ${title}.${when} Orders are not saved.`]);
}

export async function importFiles(editor: Editor, files: File[]): Promise<void> {
  for (const file of files) {
    try {
      if (file.size > MOST_UPLOAD_BYTES) {
        throw new Refusal(
          `${file.name} is past the limit of 1 GiB`,
          "name it in the scenario's text",
          false,
        );
      }
      editor.tell([`Reading ${file.name}…`]);
      const kept = await upload(file);
      const command = { command: "import", file: kept.file };
      if (!kept.is_terrain) await editor.attempt(command);
      else await takeTerrain(editor, () => editor.apply(command));
      editor.turn(true);
    } catch (error) {
      editor.tell([]);
      editor.session.notify((error as Error).message);
    }
  }
}

async function takeTerrain(editor: Editor, take: () => Promise<unknown>): Promise<void> {
  let taken: Promise<unknown> | undefined;
  const { dialog } = editor;
  // Several tiles that are dropped together share one question.
  const earlier = dialog?.kind === "confirm" ? dialog.go : undefined;
  editor.ifRunMayEnd(
    "New terrain starts the run again from its beginning.",
    "Change the terrain",
    () => {
      earlier?.();
      taken = take();
    },
  );
  await taken;
}
