import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { MapView } from "../map/map-view";
import { clamp, type Point, unproject } from "../map/mercator";
import type { Session } from "../session";
import { coveredEdges } from "./covered-edges";
import { formatPosition, scaleBar } from "./format";
import { attachGestures } from "./gestures";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";

const SCALE_BAR_PIXELS = 140;

/** Starts drawing the map into an element, and says whether that was possible. */
export type StartDrawing = (host: HTMLElement) => boolean;

/** The map, with the tools and readings that lie on it. */
export function MapPanel({
  session,
  startDrawing,
}: {
  session: Session;
  startDrawing: StartDrawing;
}) {
  const { map } = session;
  const surface = useRef<HTMLElement>(null);
  const [drawing, setDrawing] = useState(true);
  const [cursor, setCursor] = useState<Point>();

  useLayoutEffect(() => {
    const host = surface.current;
    if (!host) return;
    const measure = () => map.view.resize(host.clientWidth, host.clientHeight);
    measure();
    map.view.covered = () =>
      coveredEdges(host, session.network.isPanelOpen ? "network" : session.selected && "inspector");
    new ResizeObserver(measure).observe(host);
    setDrawing(startDrawing(host));
    attachGestures(host, map.view, {
      hover: setCursor,
      click(at) {
        // Clicking again goes on to the next object in a pile.
        const pile = map.objectsAt(at);
        const current = session.selected ? pile.indexOf(session.selected) : -1;
        session.select(pile[(current + 1) % pile.length]);
      },
    });
  }, []);

  return (
    <>
      <section ref={surface} class="map" aria-label="Map" />
      {drawing ? (
        <>
          <Tools session={session} />
          <Readings view={map.view} cursor={cursor} />
        </>
      ) : (
        <div class="no-map" role="alert">
          <h2>The map needs WebGL 2</h2>
          <p>
            This browser does not offer it. Turn on hardware acceleration in its settings, or open
            this address in another browser. The clock, the list and the inspector still work.
          </p>
        </div>
      )}
    </>
  );
}

function Tools({ session: { map, observers } }: { session: Session }) {
  useSignals([map.mode.changed]);
  return (
    <div class="map-tools">
      <div class="button-group">
        <IconButton icon="plus" label="Zoom in" shortcut="+" onClick={() => map.view.zoom(2)} />
        <IconButton icon="minus" label="Zoom out" shortcut="-" onClick={() => map.view.zoom(0.5)} />
        <IconButton icon="fit" label="Fit all" shortcut="F" onClick={() => map.fitAll()} />
      </div>
      <fieldset class="button-group" aria-label="Show">
        {Object.entries(observers.visualTypes).map(([visualType, { title }]) => (
          <button
            key={visualType}
            type="button"
            aria-pressed={map.mode.shows(visualType)}
            onClick={() => map.mode.toggle(visualType)}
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
