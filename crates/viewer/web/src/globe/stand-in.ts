import type { Bounds } from "../stream/protocol";
import type { Body } from "./body";
import { distance, type Vec } from "./space";
import { overlaps } from "./terrain/tile";

const MARGIN = 4000;
const LARGEST_RADIUS = 50_000;

/**
 * Plain land under vehicles outside the terrain. Another simulator may have put its own ground in an
 * ocean, and its tanks would otherwise be seen to drive on water.
 */
export interface StandIn {
  centre: Vec;
  radius: number;
}

/** It keeps its centre, grows to hold the land vehicles, and stops short of any ship. */
export function standInFor(
  bodies: Iterable<Body>,
  terrain: Bounds | null,
  before: StandIn | undefined,
): StandIn | undefined {
  const all = [...bodies];
  const isOutside = ({ place: [north, east] }: Body) =>
    !terrain || !overlaps({ south: north, north, west: east, east }, terrain);
  const onLand = all.filter(
    (body) => body.object.clamped && isOutside(body) && /^[13]:1:/.test(body.object.type),
  );
  const isNear = (centre: Vec) =>
    onLand.some(({ pose }) => distance(pose.origin, centre) < LARGEST_RADIUS);
  const [first] = onLand;
  if (!first) return before;
  let { centre, radius } =
    before && isNear(before.centre) ? before : { centre: first.pose.origin, radius: 0 };
  for (const { pose } of onLand) {
    const reach = distance(pose.origin, centre) + MARGIN;
    if (reach > radius + MARGIN / 2 && reach < LARGEST_RADIUS) radius = reach;
  }
  for (const { pose, isAfloat } of all) {
    if (isAfloat) radius = Math.min(radius, distance(pose.origin, centre) * 0.8);
  }
  return { centre, radius };
}
