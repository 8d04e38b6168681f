// Lines and shapes that go with an object on the map. Lengths are metres, and angles are degrees
// clockwise from the object's heading.

import type { LatLon } from "../stream/protocol";
import type { Drawable } from "./scene";

export type Offset = readonly [forward: number, right: number];

export type Form =
  | { form: "circle"; radius: number }
  | { form: "sector"; radius: number; azimuth: number; angle: number }
  | { form: "line" | "polygon"; points: readonly Offset[] }
  /** From the object to another, by its id. */
  | { form: "link"; to: string }
  /** From a unit to each of its members. */
  | { form: "spokes" }
  /** Between two fixed places. */
  | { form: "shot"; from: LatLon; to: LatLon };

export interface Style {
  /** As 0xRRGGBB. */
  colour: number;
  /** Of the line, in pixels. */
  width?: number;
  opacity?: number;
  /** The opacity of the inside. */
  fill?: number;
  dashed?: boolean;
  /** Lengths are pixels, so the size is the same at any zoom. */
  inPixels?: boolean;
  /** Written at its first point, which is the top of a circle. */
  text?: string;
  /** The simulated time after which it is no longer drawn. */
  until?: number;
}

export type Sketch = Form & Style;
export type Figure = Sketch & Drawable;

/** How far from its object any of it lies. */
export function reachOf(sketch: Form): number {
  if ("radius" in sketch) return sketch.radius;
  if (!("points" in sketch)) return Number.POSITIVE_INFINITY;
  return sketch.points.reduce((most, point) => Math.max(most, Math.hypot(...point)), 0);
}
