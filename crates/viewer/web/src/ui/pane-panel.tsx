import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { MapView } from "../map/map-view";
import { clamp, type Point, unproject } from "../map/mercator";
import type { Pane } from "../panes/pane";
import type { Session } from "../session";
import type { Extension } from "./extension";
import { formatPosition, scaleBar } from "./format";
import { GlobePane } from "./globe/globe-pane";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { MapPane } from "./map-pane";
import { attachPaneEvents } from "./pane-events";

const SCALE_BAR_PIXELS = 140;

/** One observer's view, with the tools and readings that lie on it. */
export function PanePanel({
  session,
  pane,
  extension,
}: {
  session: Session;
  pane: Pane;
  extension: Extension;
}) {
  useSignals([pane.changed]);
  const surface = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<Point>();
  useLayoutEffect(() => {
    if (!surface.current) return;
    attachPaneEvents(surface.current, {
      offer: (event) => extension.handle?.({ ...event, pane }) ?? false,
      hover: setCursor,
      click(at) {
        // Clicking again goes on to the next object in a pile.
        const pile = pane.objectsAt(at);
        const current = session.selected ? pile.indexOf(session.selected) : -1;
        session.select(pile[(current + 1) % pile.length]);
      },
    });
  }, []);
  return (
    <div class="pane">
      <div ref={surface} class="surface">
        <MapPane session={session} pane={pane} />
        {!pane.showsMap && <GlobePane session={session} pane={pane} />}
      </div>
      <div class="overlay">{extension.Overlay && <extension.Overlay pane={pane} />}</div>
      <Tools session={session} pane={pane} />
      {pane.showsMap && <Readings view={pane.map.view} cursor={cursor} />}
    </div>
  );
}

function Tools({ session, pane }: { session: Session; pane: Pane }) {
  useSignals([pane.changed]);
  return (
    <div class="map-tools">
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
      <fieldset class="button-group" aria-label="Mode">
        {Object.entries(session.visuals.modes).map(([name, mode]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === pane.modeName}
            onClick={() => pane.useMode(name, mode)}
          >
            {mode.title ?? name}
          </button>
        ))}
      </fieldset>
      <fieldset class="button-group" aria-label="Show">
        {Object.entries(session.observers.visualTypes)
          .slice(0, 3)
          .map(([visualType, { title }]) => (
            <button
              key={visualType}
              type="button"
              aria-pressed={pane.mode.shows(visualType)}
              onClick={() => pane.mode.toggle(visualType)}
            >
              {title}
            </button>
          ))}
      </fieldset>
    </div>
  );
}

function Readings({ view, cursor }: { view: MapView; cursor: Point | undefined }) {
  useSignals([view.changed]);
  const { text, pixels } = scaleBar(view.metresPerPixel, SCALE_BAR_PIXELS);
  // As many decimals as tell one pixel from the next.
  const decimals = clamp(Math.ceil(Math.log10(view.scale / 360)), 2, 7);
  return (
    <div class="readings">
      <span class="scale-bar" style={{ width: `${pixels}px` }}>
        {text}
      </span>
      {cursor && (
        <span data-testid="cursor">
          {formatPosition(unproject(view.toWorld(cursor)), decimals)}
        </span>
      )}
    </div>
  );
}
