import { travel } from "../map/geodesy";
import { followGreatCircles } from "../map/outline";
import { type Fan, legsOf, type MapTools } from "../map/tools";
import type { Pane } from "../panes/pane";
import type { LatLon, Place } from "../stream/protocol";
import type { SightQuery } from "../stream/views";
import { formatDistance } from "./format";
import { useSignals } from "./hooks";
import type { Cursor } from "./pane-events";

const RIM_CHORDS = 120;
const SIGHT_FIELDS: [keyof SightQuery, string][] = [
  ["height", "Eye"],
  ["target_height", "Target"],
  ["range", "Range"],
];

/** The ruler or the line-of-sight fan, over either view. */
export function ToolOverlay({ pane, cursor }: { pane: Pane; cursor: Cursor }) {
  useSignals([pane.tools.changed]);
  if (pane.tools.active === "ruler") return <Ruler pane={pane} cursor={cursor} />;
  return pane.tools.active ? <Sight pane={pane} /> : null;
}

function Ruler({ pane, cursor }: { pane: Pane; cursor: Cursor }) {
  const { tools } = pane;
  useSignals([tools.changed, pane.viewChanged, cursor.moved]);
  const next = cursor.at && pane.placeAt(cursor.at);
  const points = next && tools.points.length > 0 ? [...tools.points, next] : tools.points;
  // The pointer rests on the corner that it has just made.
  const legs = legsOf(points).filter(({ metres }) => metres > 0);
  const path = pathOf(pane, followGreatCircles(points));
  const total = legsOf(tools.points).at(-1)?.total;
  return (
    <>
      <svg class="overlay tool-drawing" aria-hidden="true">
        <path class="casing" d={path} />
        <path class="ruler" d={path} />
        {tools.points.map((place, index) => (
          <Spot key={index} pane={pane} place={place} />
        ))}
        {legs.map(({ to, total, bearing }, index) => {
          const at = pane.pixelOf(to);
          return (
            at && (
              <text key={index} x={at.x + 10} y={at.y - 9}>
                {formatDistance(total)} · {`${Math.round(bearing) % 360}`.padStart(3, "0")}°
              </text>
            )
          );
        })}
      </svg>
      <section class="card tool-card" aria-label="Ruler">
        <strong>{total ? formatDistance(total) : "Ruler"}</strong>
        <small>Click to add a point. Esc ends.</small>
        <button type="button" class="link" onClick={() => tools.restart([])}>
          Clear
        </button>
      </section>
    </>
  );
}

function Sight({ pane }: { pane: Pane }) {
  const { tools } = pane;
  useSignals([tools.changed, pane.viewChanged]);
  const {
    fan,
    points: [eye],
  } = tools;
  return (
    <>
      <svg class="overlay tool-drawing" aria-hidden="true">
        {eye && fan && <FanShape pane={pane} eye={eye} fan={fan} />}
        {eye && <Spot pane={pane} place={eye} />}
      </svg>
      <section class="card tool-card" aria-label="Line of sight">
        {SIGHT_FIELDS.map(([key, title]) => (
          <label key={key}>
            {title}
            <input
              class="field"
              type="number"
              min="0"
              step="any"
              defaultValue={tools.query[key]}
              onChange={({ currentTarget }) => tools.adjust({ [key]: currentTarget.valueAsNumber })}
            />
            m
          </label>
        ))}
        <small class={tools.fault ? "warning" : undefined}>{sightStatus(tools)}</small>
      </section>
    </>
  );
}

function sightStatus({ fault, fan, points }: MapTools): string {
  if (fault) return fault;
  if (fan) return `${Math.round(100 * fan.share)}% is seen (green).`;
  return points.length > 0 ? "Looking…" : "Click where the eye is.";
}

function FanShape({ pane, eye, fan }: { pane: Pane; eye: Place; fan: Fan }) {
  const rim = Array.from({ length: RIM_CHORDS + 1 }, (_, index) =>
    travel(eye, (360 * index) / RIM_CHORDS, fan.range),
  );
  return (
    <>
      <path class="unseen" d={pathOf(pane, rim)} />
      <path class="seen" d={fan.patches.map((patch) => pathOf(pane, patch)).join("")} />
    </>
  );
}

function Spot({ pane, place }: { pane: Pane; place: Place }) {
  const at = pane.pixelOf(place);
  return at ? <circle cx={at.x} cy={at.y} r="4" /> : null;
}

/** Breaks where the places are out of the camera's sight. */
function pathOf(pane: Pane, places: readonly LatLon[]): string {
  let path = "";
  let command = "M";
  for (const [latitude, longitude] of places) {
    const at = pane.pixelOf([latitude, longitude]);
    if (at) path += `${command}${at.x.toFixed(1)} ${at.y.toFixed(1)}`;
    command = at ? "L" : "M";
  }
  return path;
}
