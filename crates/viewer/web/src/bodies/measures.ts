// How much room bodies take, and the floor that small ones stand on.

import { reportedPlace } from "../globe/body";
import { distance, dot, geocentric, type Pose, type Vec } from "../globe/space";
import type { Mirror, MirroredObject } from "../state/mirror";
import type { LatLon } from "../stream/protocol";
import type { Piece } from "../stream/traits";
import { poseOfPiece } from "./turns";

/** Metres. */
export const FLOOR_RADIUS = 40;
const LARGEST_ON_FLOOR = 2;

/** How far a shape reaches from its middle along a unit vector. */
export function reachAlong({ shape, half }: Piece, pose: Pose, way: Vec): number {
  const [x, y, z] = [dot(pose.x, way), Math.abs(dot(pose.y, way)), dot(pose.z, way)];
  if (shape === "box") return half[0] * Math.abs(x) + half[1] * y + half[2] * Math.abs(z);
  if (shape === "cylinder") return half[0] * Math.hypot(x, z) + half[1] * y;
  return half[0] + (half[1] - half[0]) * y;
}

/** How far a body reaches from its origin along a unit vector. */
export function bodyReachAlong({ traits }: MirroredObject, pose: Pose, way: Vec): number {
  const axes: Pose = { ...pose, origin: [0, 0, 0] };
  return (traits.body?.shapes ?? []).reduce((most, piece) => {
    const own = poseOfPiece(axes, piece);
    return Math.max(most, dot(own.origin, way) + reachAlong(piece, own, way));
  }, 0);
}

/** The radius about its origin that holds a body and its parts. */
export function wholeReach(object: MirroredObject, mirror: Mirror): number {
  let reach = object.traits.body?.reach ?? 0;
  const parts = mirror.solids.partsOf(object);
  if (parts.size === 0) return reach;
  const origin = geocentric(reportedPlace(mirror, object.slot));
  for (const { slot, traits } of parts) {
    const away = distance(geocentric(reportedPlace(mirror, slot)), origin);
    reach = Math.max(reach, away + (traits.body?.reach ?? 0));
  }
  return reach;
}

const floors = new WeakMap<object, LatLon>();

/**
 * The middle of the gridded floor under small bodies on flat ground, which has no features at their
 * scale. It stays put for the whole run.
 */
export function floorOf(mirror: Mirror): LatLon | undefined {
  const { run, solids } = mirror;
  if (!run || run.post_spacing) return undefined;
  const known = floors.get(run);
  if (known) return known;
  for (const { slot, traits } of solids.all()) {
    if ((traits.body?.reach ?? 0) > LARGEST_ON_FLOOR) continue;
    const place = reportedPlace(mirror, slot);
    const away = distance(geocentric(place), geocentric([run.centre[0], run.centre[1], place[2]]));
    floors.set(run, away < FLOOR_RADIUS / 2 ? run.centre : place);
    break;
  }
  return floors.get(run);
}
