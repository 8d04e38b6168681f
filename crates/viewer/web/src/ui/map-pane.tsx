import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Pane } from "../panes/pane";
import { MapRenderer } from "../renderer/map-renderer";
import type { Session } from "../session";
import { coveredEdges } from "./covered-edges";
import { attachGestures } from "./gestures";

/** A pane's map. It stays in the page, hidden, while the pane shows the globe. */
export function MapPane({ session, pane }: { session: Session; pane: Pane }) {
  const { map } = pane;
  const surface = useRef<HTMLElement>(null);
  const [drawing, setDrawing] = useState(true);

  useLayoutEffect(() => {
    const host = surface.current;
    if (!host) return;
    // A closed pane has no size.
    const measure = () =>
      host.clientWidth > 0 && map.view.resize(host.clientWidth, host.clientHeight);
    measure();
    map.view.covered = () => {
      const { panes, network, selected, debrief } = session;
      const inspector = selected && panes.length === 1 && !debrief.isOpen ? "inspector" : undefined;
      return coveredEdges(
        host,
        network.isPanelOpen && pane === panes.at(-1) ? "network" : inspector,
      );
    };
    new ResizeObserver(measure).observe(host);
    const renderer = MapRenderer.create(host, map, session.ghosts);
    session.selectionChanged.listen(() => renderer?.highlight(session.selected));
    renderer?.highlight(session.selected);
    setDrawing(renderer !== undefined);
    attachGestures(host, map.view);
  }, []);

  return (
    <>
      <section ref={surface} class="map" aria-label="Map" data-hidden={!pane.showsMap} />
      {!drawing && pane.showsMap && (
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
