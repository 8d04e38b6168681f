import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../map/mercator";
import type { Pane } from "../panes/pane";
import type { Session } from "../session";
import type { Extension } from "./extension";
import { GlobePane } from "./globe/globe-pane";
import { useSignals } from "./hooks";
import { MapPane } from "./map-pane";
import { attachPaneEvents, Cursor } from "./pane-events";
import { PaneTools } from "./pane-tools";
import { Readings } from "./readings";
import { ToolOverlay } from "./tool-overlay";

interface Props {
  session: Session;
  pane: Pane;
  extension: Extension;
}

/** One observer's view, with the tools and readings that lie on it. */
export function PanePanel({ session, pane, extension }: Props) {
  const { layout } = session;
  useSignals([pane.changed, layout.changed]);
  const surface = useRef<HTMLDivElement>(null);
  const [cursor] = useState(() => new Cursor());
  useLayoutEffect(() => {
    if (!surface.current) return;
    attachPaneEvents(surface.current, {
      offer(event) {
        const isForTool = pane.tools.active !== undefined && event.type !== "drop";
        return !isForTool && (extension.handle?.({ ...event, pane }) ?? false);
      },
      hover(at) {
        cursor.at = at;
        cursor.moved.emit();
      },
      click: (at) => click(session, pane, at),
    });
  }, []);
  return (
    <div
      class="pane"
      hidden={!pane.isObserving}
      data-active={pane === layout.active}
      onPointerDownCapture={() => layout.activate(pane)}
    >
      <div ref={surface} class="surface">
        <MapPane session={session} pane={pane} />
        {pane.isObserving && !pane.showsMap && <GlobePane session={session} pane={pane} />}
      </div>
      <div class="overlay">
        {pane.isObserving && extension.Overlay && <extension.Overlay pane={pane} />}
      </div>
      <ToolOverlay pane={pane} cursor={cursor} />
      <Readings pane={pane} cursor={cursor} />
      <PaneTools session={session} pane={pane} />
    </div>
  );
}

function click(session: Session, pane: Pane, at: Point): void {
  if (pane.tools.active) {
    const place = pane.placeAt(at);
    if (place) void pane.tools.click(place);
    return;
  }
  // Clicking again goes on to the next object in a pile.
  const pile = pane.objectsAt(at);
  const current = session.selected ? pile.indexOf(session.selected) : -1;
  session.select(pile[(current + 1) % pile.length]);
}
