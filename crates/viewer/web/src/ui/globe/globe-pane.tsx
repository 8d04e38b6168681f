import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Pane } from "../../panes/pane";
import { GlobeRenderer } from "../../renderer/globe/globe-renderer";
import type { Session } from "../../session";
import { GlobeControls } from "./globe-controls";
import { GlobeHost } from "./globe-host";
import "./globe.css";

/** Fills the pane with the 3D view. */
export function GlobePane({ session, pane }: { session: Session; pane: Pane }) {
  const surface = useRef<HTMLElement>(null);
  const [host, setHost] = useState<GlobeHost | "no WebGL">();

  useLayoutEffect(() => {
    const element = surface.current;
    const renderer = element && GlobeRenderer.create(element);
    if (!element || !renderer) return setHost("no WebGL");
    const running = new GlobeHost(session, pane, element, renderer);
    setHost(running);
    return () => running.dispose();
  }, []);

  return (
    <>
      <section ref={surface} class="globe" aria-label="3D view" />
      {host instanceof GlobeHost && <GlobeControls session={session} host={host} />}
      {host === "no WebGL" && (
        <div class="no-map" role="alert">
          <h2>The 3D view needs WebGL 2</h2>
          <p>
            This browser does not offer it. Turn on hardware acceleration in its settings, or open
            this address in another browser. The clock, the list and the inspector still work.
          </p>
        </div>
      )}
    </>
  );
}
