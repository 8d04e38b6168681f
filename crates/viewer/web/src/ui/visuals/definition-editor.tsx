import { useEffect, useState } from "preact/hooks";
import { findDefinition, type VisualizerDefinition } from "../../elements/definitions";
import { VisualizerFactory } from "../../elements/factory";
import { builtInVisualizers } from "../../elements/visualizers";
import { registerGlobeVisualizers } from "../../globe";
import { MAP_MODEL_SET } from "../../map/map-model";
import type { Session } from "../../session";
import { MODEL_SETS } from "../../visuals/check";
import {
  describeSelector,
  type Selector,
  selectorsIn,
  setVisualizers,
  visualizersOf,
} from "../../visuals/edits";
import { Choice } from "../choice";
import { useSignals } from "../hooks";
import { IconButton } from "../icon-button";
import { TextField } from "./text-field";

/** The visualizers of one element definition. It follows the selection and the active pane. */
export function DefinitionEditor({ session }: { session: Session }) {
  useSignals([session.selectionChanged, session.observers.changed, session.layout.changed]);
  const { library, selected } = session;
  const shownSet = session.activePane.mode.modelSet;
  const [modelSet, setModelSet] = useState(shownSet);
  const [selector, setSelector] = useState<Selector>({ kind: "entity" });
  const inUse = selected && findDefinition(library.visuals.elements, selected, modelSet);
  useEffect(() => setModelSet(shownSet), [shownSet]);
  useEffect(() => {
    if (inUse) setSelector({ kind: inUse.kind, type: inUse.type, definition: inUse.definition });
  }, [selected?.id, modelSet]);

  const selectors = new Map(
    [...selectorsIn(library, modelSet), selector].map((each) => [describeSelector(each), each]),
  );
  const { visualizers, isOwn } = visualizersOf(library, selector, modelSet);
  const set = (list: VisualizerDefinition[] | undefined) =>
    setVisualizers(library, selector, modelSet, list);
  const narrow: Selector | undefined =
    selected &&
    (selected.definition && !selected.remote
      ? { kind: selected.kind, definition: selected.definition }
      : { kind: selected.kind, type: selected.type, definition: inUse?.definition });
  return (
    <>
      <Choice
        label="Model set to edit"
        value={modelSet}
        options={MODEL_SETS}
        onChange={setModelSet}
      />
      <Choice
        label="Element definition"
        value={describeSelector(selector)}
        options={selectors.keys()}
        onChange={(key) => setSelector(selectors.get(key) ?? selector)}
      />
      {narrow && !selectors.has(describeSelector(narrow)) && (
        <button
          type="button"
          class="link"
          onClick={() => {
            setVisualizers(library, narrow, modelSet, inUse?.modelSets[modelSet] ?? []);
            setSelector(narrow);
          }}
        >
          Make one for {narrow.type ?? narrow.definition}
        </button>
      )}
      {visualizers.map((definition, index) => (
        <VisualizerRow
          key={`${modelSet} ${describeSelector(selector)} ${index}`}
          session={session}
          definition={definition}
          replace={(...others) => set(visualizers.toSpliced(index, 1, ...others))}
        />
      ))}
      <div class="line">
        <Choice
          label="Add a visualizer"
          value=""
          options={[["", "Add a visualizer…"], ...kindsFor(session, modelSet)]}
          onChange={(kind) => set([...visualizers, { kind }])}
        />
        <button type="button" class="push" disabled={!isOwn} onClick={() => set(undefined)}>
          Reset
        </button>
      </div>
    </>
  );
}

/** Leaves out the built-in kinds that draw only in the other view. */
function kindsFor({ factory }: Session, modelSet: string): string[] {
  const others = modelSet === MAP_MODEL_SET ? new VisualizerFactory() : builtInVisualizers();
  if (modelSet === MAP_MODEL_SET) registerGlobeVisualizers(others);
  return factory.kinds.filter((kind) => !others.kinds.includes(kind));
}

interface RowProps {
  session: Session;
  definition: VisualizerDefinition;
  /** With nothing, removes it. */
  replace(...definitions: VisualizerDefinition[]): void;
}

function VisualizerRow({ session, definition, replace }: RowProps) {
  const { kind, visualType, ...parameters } = definition;
  const types = Object.entries(session.library.visuals.visualTypes).map(
    ([name, { title }]) => [name, title ?? name] as const,
  );
  return (
    <fieldset class="visualizer" aria-label={`${kind}`}>
      <div class="line">
        <strong>{`${kind}`}</strong>
        <Choice
          label="Visual type"
          value={`${visualType ?? ""}`}
          options={[["", "Always"], ...types]}
          onChange={(type) => replace({ ...definition, visualType: type || undefined })}
        />
        <IconButton icon="close" label={`Remove ${kind}`} onClick={() => replace()} />
      </div>
      <TextField
        label="Parameters"
        placeholder="No parameters"
        value={JSON.stringify(parameters).slice(1, -1)}
        commit={(text) => replace({ kind, visualType, ...parseParameters(text) })}
      />
    </fieldset>
  );
}

function parseParameters(text: string): object {
  try {
    return JSON.parse(`{${text}}`);
  } catch {
    throw new Error('Write them as in JSON: "radius": 500, "colour": "#ffcc00"');
  }
}
