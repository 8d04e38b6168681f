import type { Point } from "../map/mercator";
import type { MirroredObject } from "../state/mirror";
import type { Body } from "./body";
import type { Director } from "./director";
import { along, clamp, dot, type Pose, subtract, type Vec } from "./space";
import type { View } from "./view";

/** Something drawn at a fixed size on the screen, which a click can hit. */
export interface Spot extends Point {
  object: MirroredObject;
  radius: number;
}

const PICK_PIXELS = 6;

/** The objects under a pixel, the likeliest first. */
export function pick(
  { view, stage, picture }: Director,
  spots: readonly Spot[],
  pixel: Point,
): MirroredObject[] {
  const away = (from: Point | undefined) =>
    from ? Math.hypot(from.x - pixel.x, from.y - pixel.y) : Infinity;
  // Each is scored from 0 in its middle to 1 at its edge; buildings and lines come after the rest.
  const hits = spots.map((spot) => ({
    object: spot.object,
    score: away(spot) / spot.radius,
    rank: 0,
  }));
  for (const body of stage.bodies.values()) {
    if (!body.model || body.isViewpoint || body.object.traits.body) continue;
    const { object } = body;
    hits.push({
      object,
      score: missOf(view, body, pixel),
      rank: object.kind === "static" ? 2 : 0,
    });
  }
  const ray = view.rayThrough(pixel);
  for (const { body, pose, half } of picture?.pieces ?? []) {
    const range = rangeToBox(view.eye, ray, pose, half);
    if (range !== undefined)
      hits.push({ object: body.object, score: range / (range + 1), rank: 0.5 });
  }
  for (const [{ object }, lines] of picture?.outlines ?? []) {
    const nearest = lines.reduce(
      (least, { from, to }) =>
        Math.min(least, fromSegment(pixel, view.pixelOf(from), view.pixelOf(to))),
      Infinity,
    );
    hits.push({ object, score: nearest / PICK_PIXELS, rank: 1 });
  }
  const found = hits
    .filter(({ score }) => score <= 1)
    .sort((a, b) => a.rank - b.rank || a.score - b.score);
  return [...new Set(found.map(({ object }) => object))];
}

/** How far a pixel is from a body's long axis, against its girth on the screen. */
function missOf(view: View, { pose, radius, top, object }: Body, pixel: Point): number {
  const isTall = object.kind === "static" ? top > radius * 0.7 : top > radius * 0.9;
  const centre = along(
    pose.origin,
    pose.z,
    Math.min(top, radius) * (object.kind === "marker" ? 0 : 0.45),
  );
  const [axis, half] = isTall ? [pose.z, top * 0.4] : [pose.x, radius * 0.55];
  const ends = [half, -half].map((by) => view.pixelOf(along(centre, axis, by)));
  const girth = Math.min(radius * 0.35, Math.max(top * 2, 1)) * view.pixelsPerMetre(centre);
  return fromSegment(pixel, ends[0], ends[1]) / Math.max(girth, PICK_PIXELS);
}

function fromSegment(pixel: Point, a: Point | undefined, b: Point | undefined): number {
  if (!a || !b) return Infinity;
  const [x, y] = [b.x - a.x, b.y - a.y];
  const share = clamp(((pixel.x - a.x) * x + (pixel.y - a.y) * y) / (x * x + y * y || 1), 0, 1);
  return Math.hypot(a.x + x * share - pixel.x, a.y + y * share - pixel.y);
}

function rangeToBox(from: Vec, ray: Vec, pose: Pose, half: Vec): number | undefined {
  const offset = subtract(from, pose.origin);
  let [enters, leaves] = [0, Infinity];
  for (const [axis, size] of [
    [pose.x, half[0]],
    [pose.y, half[1]],
    [pose.z, half[2]],
  ] as const) {
    const ends = [-size, size].map((side) => (side - dot(offset, axis)) / dot(ray, axis));
    [enters, leaves] = [Math.max(enters, Math.min(...ends)), Math.min(leaves, Math.max(...ends))];
  }
  return enters > 0 && enters <= leaves ? enters : undefined;
}
