// Joints, contact points and sensor rays as lines in space, for the map and the globe alike.

import type { Line, Stroke } from "../globe/picture";
import {
  add,
  along,
  cross,
  geodetic,
  length,
  levelPose,
  type Pose,
  unit,
  type Vec,
  within,
} from "../globe/space";
import type { Working, WorkingRow } from "../stream/traits";
import { flipped } from "./turns";

const JOINT: Stroke = { colour: 0x35f0e0, opacity: 1, width: 1.8 };
const TOUCH: Stroke = { colour: 0xff3df2, opacity: 1, width: 2 };
const MISS: Stroke = { colour: 0x7fd4ff, opacity: 0.5, width: 1.1 };
const HIT: Stroke = { colour: 0xff5a36, opacity: 0.85, width: 1.4 };
const CELL: Stroke = { colour: 0xffd84d, opacity: 0.9, width: 1.4 };
const [HINGE, SLIDER, BALL] = [1, 2, 3];
const RING_SIDES = 14;

interface Mark {
  at: Vec;
  vector: Vec;
  value: number;
  /** The metres of one pixel. */
  pixel: number;
}

const MARKS: Record<Working, (mark: Mark) => Line[]> = {
  joints({ at, vector: axis, value: kind, pixel }) {
    const [u, v] = across(axis);
    const bar = (middle: Vec, way: Vec, pixels: number): Line => ({
      from: along(middle, way, -pixels * pixel),
      to: along(middle, way, pixels * pixel),
      stroke: JOINT,
    });
    const round = (one: Vec, other: Vec) => ring(at, one, other, 7 * pixel, RING_SIDES, JOINT);
    if (kind === HINGE) return [bar(at, axis, 13), ...round(u, v)];
    if (kind === BALL) return [...round(u, v), ...round(u, axis), ...round(v, axis)];
    if (kind !== SLIDER) return [axis, u, v].map((way) => bar(at, way, 5));
    const stops = [-11, 11].flatMap((end) =>
      ring(along(at, axis, end * pixel), u, v, 4 * pixel, 4, JOINT),
    );
    return [bar(at, axis, 11), ...stops];
  },
  touches({ at, vector: normal, value: newtons, pixel }) {
    // Logarithmic, so that a fingertip and a rover's wheel can share a picture.
    const to = along(at, normal, (8 + 10 * Math.log10(1 + Math.max(newtons, 0) * 10)) * pixel);
    return [{ from: at, to, stroke: TOUCH }, ...ring(at, ...across(normal), 3 * pixel, 6, TOUCH)];
  },
  rays({ at, vector, value, pixel }) {
    if (length(vector) < 2 * pixel) return [];
    const [to, stroke] = [add(at, vector), [MISS, HIT][value] ?? CELL];
    const end = stroke === HIT ? ring(to, ...across(vector), 1.5 * pixel, 4, HIT) : [];
    return [{ from: at, to, stroke }, ...end];
  },
};

/** For an object with this geocentric pose. The signs keep their size on the screen. */
export function linesOf(
  working: Working,
  rows: readonly WorkingRow[],
  pose: Pose,
  metresPerPixel: number,
): Line[] {
  if (rows.length === 0) return [];
  const frame = working === "touches" ? levelPose(geodetic(pose.origin)) : pose;
  const axes: Pose = { ...frame, origin: [0, 0, 0] };
  return rows.flatMap(([, point, vector, value]) =>
    MARKS[working]({
      at: within(frame, flipped(point)),
      vector: within(axes, flipped(vector)),
      value,
      pixel: metresPerPixel,
    }),
  );
}

function across(vector: Vec): [Vec, Vec] {
  const axis = unit(vector);
  const u = unit(cross(axis, Math.abs(axis[2]) > 0.9 ? [1, 0, 0] : [0, 0, 1]));
  return [u, cross(axis, u)];
}

function ring(centre: Vec, u: Vec, v: Vec, radius: number, sides: number, stroke: Stroke): Line[] {
  const at = (index: number) => {
    const angle = (2 * Math.PI * index) / sides;
    return along(along(centre, u, radius * Math.cos(angle)), v, radius * Math.sin(angle));
  };
  return Array.from({ length: sides }, (_, index) => ({
    from: at(index),
    to: at(index + 1),
    stroke,
  }));
}
