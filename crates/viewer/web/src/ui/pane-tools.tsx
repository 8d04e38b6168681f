import { useEffect, useRef } from "preact/hooks";
import type { Pane } from "../panes/pane";
import type { Session } from "../session";
import { MODEL_SETS } from "../visuals/check";
import { Choice } from "./choice";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { VISUAL_TYPE_KEYS } from "./keys";

interface Props {
  session: Session;
  pane: Pane;
}

/** The row of buttons along the top of a pane. */
export function PaneTools({ session, pane }: Props) {
  const { library, layout } = session;
  const { tools } = pane;
  useSignals([pane.changed, tools.changed, library.changed, layout.changed]);
  const { modes } = library.visuals;
  const isSplit = layout.open.length > 1;
  return (
    <div class="map-tools">
      <fieldset class="button-group" aria-label="Mode">
        {Object.entries(modes).map(([name, { title }]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === pane.modeName}
            onClick={() => session.useMode(pane, name)}
          >
            {title ?? name}
          </button>
        ))}
      </fieldset>
      <ShowMenu session={session} pane={pane} />
      <div class="button-group">
        <IconButton icon="plus" label="Zoom in" shortcut="+" onClick={() => pane.view.zoom(2)} />
        <IconButton
          icon="minus"
          label="Zoom out"
          shortcut="-"
          onClick={() => pane.view.zoom(0.5)}
        />
        <IconButton icon="fit" label="Fit all" shortcut="F" onClick={() => pane.view.fitAll()} />
      </div>
      <div class="button-group">
        <IconButton
          icon="ruler"
          label="Ruler"
          shortcut="M"
          pressed={tools.active === "ruler"}
          onClick={() => tools.toggle("ruler")}
        />
        <IconButton
          icon="sight"
          label="Line of sight"
          shortcut="O"
          pressed={tools.active === "sight"}
          onClick={() => tools.toggle("sight")}
        />
        <IconButton
          icon={isSplit ? "close" : "split"}
          label={isSplit ? "Close this view" : "Open a second view"}
          shortcut={"\\"}
          onClick={() => layout.toggleSplit(modes, pane)}
        />
      </div>
    </div>
  );
}

/** The options of the pane's mode. */
function ShowMenu({ session, pane: { mode } }: Props) {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const closeIfOutside = ({ target }: Event) => {
      if (menu.current && !menu.current.contains(target as Node)) menu.current.open = false;
    };
    addEventListener("pointerdown", closeIfOutside, { capture: true });
    return () => removeEventListener("pointerdown", closeIfOutside, { capture: true });
  }, []);
  const types = Object.entries(session.library.visuals.visualTypes).filter(([name]) =>
    session.elements.catalogue.uses(mode.modelSet, name),
  );
  return (
    <details ref={menu} class="show-menu">
      <summary class="button-group">Show</summary>
      <div class="card">
        {types.map(([name, { title }]) => (
          <label key={name}>
            <input type="checkbox" checked={mode.shows(name)} onChange={() => mode.toggle(name)} />
            <span>{title ?? name}</span>
            {VISUAL_TYPE_KEYS.has(name) && <kbd>{VISUAL_TYPE_KEYS.get(name)}</kbd>}
          </label>
        ))}
        <Choice
          label="Model set"
          value={mode.modelSet}
          options={MODEL_SETS}
          onChange={(set) => mode.setModelSet(set)}
        />
      </div>
    </details>
  );
}
