import { cssColour, DOT_COLOUR, forceColour } from "../elements/forces";
import type { Description } from "../stream/protocol";

// On a 14 by 14 grid. Entities take their force's frame, so colour is never the only sign.
const FORCE_FRAMES = new Map([
  ["friendly", "M1.5 3.5h11v7h-11z"],
  ["opposing", "M7 1.5L12.5 7 7 12.5 1.5 7z"],
  ["neutral", "M2.5 2.5h9v9h-9z"],
]);
const OTHER_FRAME =
  "M4.5 4.5a2.5 2.5 0 0 1 5 0 2.5 2.5 0 0 1 0 5 2.5 2.5 0 0 1-5 0 2.5 2.5 0 0 1 0-5";
const KIND_OUTLINES = new Map([
  ["waypoint", "M7 3a4 4 0 1 0 0 8 4 4 0 0 0 0-8M7 6.8v.4"],
  ["route", "M1.5 11l4-7 3.5 5.5L12.5 3"],
  ["area", "M2 5l6-3 4 4-2 6-7-1z"],
  ["static", "M2.5 12V6L7 2.5 11.5 6v6z"],
  ["body", "M7 1.5l5 2.5v6l-5 2.5L2 10V4zM2 4l5 2.5L12 4M7 6.5v6"],
  ["marker", "M7 5.8a1.2 1.2 0 1 0 0 2.4 1.2 1.2 0 0 0 0-2.4M7 6.8v.4"],
]);
/** Like an echelon mark, above the frame. */
const UNIT_TICKS = "M5.5 0v1.5M8.5 0v1.5";

/** A small sign of an object's kind and force. */
export function ObjectMark({ object }: { object: Pick<Description, "kind" | "force"> }) {
  const colour = cssColour(object.kind === "marker" ? DOT_COLOUR : forceColour(object.force));
  const outline = KIND_OUTLINES.get(object.kind);
  return (
    <svg class="object-mark" viewBox="0 0 14 14" aria-hidden="true">
      <path
        d={outline ?? FORCE_FRAMES.get(object.force) ?? OTHER_FRAME}
        stroke={colour}
        fill={outline ? "none" : `${colour}55`}
      />
      {object.kind === "unit" && <path d={UNIT_TICKS} stroke={colour} />}
    </svg>
  );
}

/** Radio waves, for an object that another simulator owns. */
export function RemoteMark() {
  return (
    <svg class="remote-mark" viewBox="0 0 14 14" role="img">
      <title>Remote</title>
      <path d="M3 11h.1M3 7a4 4 0 0 1 4 4M3 3a8 8 0 0 1 8 8" />
    </svg>
  );
}
