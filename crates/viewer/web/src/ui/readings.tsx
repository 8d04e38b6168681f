import { useEffect, useRef, useState } from "preact/hooks";
import { clamp, holds, project } from "../map/mercator";
import type { Pane } from "../panes/pane";
import type { Place } from "../stream/protocol";
import { fetchGround, type Ground } from "../stream/views";
import { formatFixed, formatMgrs, formatPosition, scaleBar } from "./format";
import { useSignals } from "./hooks";
import type { Cursor } from "./pane-events";

const SCALE_BAR_PIXELS = 110;
const REFRESH_MS = 60;

/** The map's scale, and the ground under the pointer. */
export function Readings({ pane, cursor }: { pane: Pane; cursor: Cursor }) {
  useSignals([pane.viewChanged, pane.changed, cursor.moved], REFRESH_MS);
  const { view, terrain } = pane.map;
  const place = cursor.at && pane.placeAt(cursor.at);
  const ground = useGround(place);
  if (!place && !pane.showsMap) return null;
  const { text, pixels } = scaleBar(view.metresPerPixel, SCALE_BAR_PIXELS);
  // As many decimals as tell one pixel from the next.
  const decimals = pane.showsMap ? clamp(Math.ceil(Math.log10(view.scale / 360)), 2, 9) : 5;
  return (
    <div class="readings">
      {pane.showsMap && (
        <span class="scale-bar" style={{ width: `${pixels}px` }}>
          {text}
        </span>
      )}
      {place && <span data-testid="cursor">{formatPosition(place, decimals)}</span>}
      {place && ground?.mgrs && <span title="MGRS">{formatMgrs(ground.mgrs)}</span>}
      {place && ground && terrain && holds(terrain, project(place)) && (
        <span>
          {formatFixed(ground.height, 0)} m{ground.is_water && ", water"}
        </span>
      )}
    </div>
  );
}

/** Keeps one request in flight at most, and then asks for wherever the pointer has got to. */
function useGround(place: Place | undefined): Ground | undefined {
  const [answer, setAnswer] = useState<{ key: string; ground: Ground | undefined }>();
  const isAsking = useRef(false);
  const key = place ? `${place[0].toFixed(6)} ${place[1].toFixed(6)}` : "";
  useEffect(() => {
    if (!place || isAsking.current || answer?.key === key) return;
    isAsking.current = true;
    // The banner tells of a lost server.
    void fetchGround(place)
      .catch(() => undefined)
      .then((ground) => {
        isAsking.current = false;
        setAnswer({ key, ground });
      });
  }, [key, answer]);
  return answer?.ground;
}
