// Where the head-up display's marks fall. They lie on the world that is seen through them.

import {
  along,
  dot,
  geodetic,
  levelPose,
  type Pose,
  RADIANS,
  scale,
  subtract,
  turned,
  unit,
  type Vec,
} from "../globe/space";
import type { View } from "../globe/view";
import type { Point } from "../map/mercator";

const RUNG_DEGREES = 5;
/** Rungs are shown within this of the nose. */
const LADDER_DEGREES = 17;
/** A point that is less than this far ahead, of a unit direction, is cut off. */
const NEAREST_DEPTH = 0.02;

export interface Rung {
  degrees: number;
  centre: Point;
  /** Of the rung's right end on the screen, in radians clockwise. */
  tilt: number;
}

export const pixelTowards = (view: View, direction: Vec): Point | undefined =>
  view.pixelOf(along(view.eye, unit(direction), 1000));

/** The rungs round a nose that has this heading and pitch. Past the vertical they count down again. */
export function ladder(view: View, heading: number, pitch: number): Rung[] {
  const level = levelPose(geodetic(view.eye));
  const rungs: Rung[] = [];
  const lowest = Math.ceil((pitch - LADDER_DEGREES) / RUNG_DEGREES) * RUNG_DEGREES;
  for (let angle = lowest; angle <= pitch + LADDER_DEGREES; angle += RUNG_DEGREES) {
    const { x, y } = turned(level, heading, angle);
    const isOver = Math.abs(angle) > 90;
    const [centre, right] = [
      pixelTowards(view, x),
      pixelTowards(view, along(x, y, isOver ? 0.01 : -0.01)),
    ];
    if (!centre || !right) continue;
    const degrees = isOver ? Math.sign(angle) * 180 - angle : angle || 0;
    rungs.push({ degrees, centre, tilt: Math.atan2(right.y - centre.y, right.x - centre.x) });
  }
  return rungs;
}

/** The marks of a tape within `reach` of its value, each with its offset from -1 to 1. */
export function tapeMarks(
  value: number,
  every: number,
  reach: number,
): [mark: number, offset: number][] {
  const first = Math.ceil((value - reach) / every);
  const count = Math.floor((value + reach) / every) - first + 1;
  return Array.from({ length: count }, (_, index) => {
    const mark = (first + index) * every || 0;
    return [mark, (mark - value) / reach];
  });
}

/** The way to turn to face a point, in radians clockwise from the screen's right. It may be behind. */
export function bearingOnScreen({ pose, eye }: View, point: Vec): number {
  const offset = subtract(point, eye);
  return Math.atan2(-dot(offset, pose.z), -dot(offset, pose.y));
}

/** Degrees to the right of a body's nose, and above it. */
export type Sight = readonly [right: number, up: number];

/** A polygon of directions from a body, as far as it is in front of the eye. */
export function outlineOf(view: View, body: Pose, corners: readonly Sight[]): Point[] {
  const directions = corners.map(([right, up]) => {
    const level = along(
      scale(body.x, Math.cos(right * RADIANS)),
      body.y,
      -Math.sin(right * RADIANS),
    );
    return along(scale(level, Math.cos(up * RADIANS)), body.z, Math.sin(up * RADIANS));
  });
  const ahead = (direction: Vec) => dot(direction, view.pose.x) - NEAREST_DEPTH;
  return directions.flatMap((from, index) => {
    const to = directions[(index + 1) % directions.length] ?? from;
    const [here, there] = [ahead(from), ahead(to)];
    const cut = here * there < 0 ? [along(from, subtract(to, from), here / (here - there))] : [];
    return [...(here >= 0 ? [from] : []), ...cut].flatMap((each) => pixelTowards(view, each) ?? []);
  });
}
