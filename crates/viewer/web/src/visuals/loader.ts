import { causeOf } from "../elements/visualizer-host";
import type { Session } from "../session";
import { fetchVisuals, saveVisuals } from "../stream/views";
import { runScript, scriptApi } from "./scripts";

/** Brings in the scenario's scripts and visuals.json whenever a run starts. */
export function loadVisualsOnStart({ mirror, factory, library, warnings }: Session): void {
  const api = scriptApi(factory, mirror);
  const started = new Set<string>();
  const load = async () => {
    const { text, file, scripts } = await fetchVisuals();
    const fresh = scripts.filter((script) => !started.has(script));
    // First, because the definitions may name their kinds.
    for (const script of fresh) {
      started.add(script);
      const warning = await runScript(new URL(script, location.href).href, api);
      if (warning) warnings.add(warning);
    }
    const isEdited = library.text !== library.savedText;
    library.file = file;
    library.savedText = text ?? "";
    const wanted = isEdited ? library.text : library.savedText;
    if (wanted !== library.text || fresh.length > 0) library.setText(wanted);
  };
  mirror.started.listen(() => {
    load().catch((error) =>
      warnings.add(`The scenario's visuals were not loaded: ${causeOf(error)}.`),
    );
  });
}

export async function saveLibrary(session: Session): Promise<void> {
  const { library } = session;
  const { text } = library;
  try {
    await saveVisuals(text.trim() ? text : "{}\n");
    library.savedText = text;
    library.changed.emit();
  } catch (error) {
    session.notify(`${library.file} was not saved: ${causeOf(error)}`);
  }
}
