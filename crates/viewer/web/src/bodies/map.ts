// Bodies as the map shows them: each shape's outline from above, in screen pixels.

import { parseColour } from "../elements/forces";
import { type Drawable, Sort } from "../elements/scene";
import { reportedPlace } from "../globe/body";
import { dot, levelPose, type Pose, subtract, type Vec } from "../globe/space";
import type { MapModel } from "../map/map-model";
import type { Point } from "../map/mercator";
import type { MirroredObject } from "../state/mirror";
import type { Piece, Working } from "../stream/traits";
import { reachAlong } from "./measures";
import { poseOfPiece } from "./turns";

export type Aspect = "body" | "lamp" | "patch" | Working;

/** The objects of which each aspect is shown. What is drawn is read from their traits. */
export const ASPECTS: Record<Aspect, Sort<Drawable>> = {
  body: new Sort(),
  lamp: new Sort(),
  patch: new Sort(),
  joints: new Sort(),
  touches: new Sort(),
  rays: new Sort(),
};

const LEAST_PIXELS = 0.5;
const MOST_FOOTPRINTS = 5000;

export interface Footprint {
  object: MirroredObject;
  colour: number;
  /** Convex, and in order. */
  outline: Point[];
  /** The altitude of its highest point. */
  top: number;
}

export function shownWith(map: MapModel, aspect: Aspect): MirroredObject[] {
  return ASPECTS[aspect]
    .in(map.scene)
    .items.flatMap(
      ({ slot, visualType }) => (map.mode.shows(visualType) && map.mirror.objectAt(slot)) || [],
    );
}

/** Puts the points near an object on the screen. */
export class Overhead {
  readonly pose: Pose;
  readonly centre: Point;
  readonly level: Pose;
  readonly scale: number;

  constructor({ view, motion, mirror }: MapModel, object: MirroredObject, now: number) {
    this.pose = motion.poses.at(object, now);
    this.centre = motion.locateOnScreen(object.slot, now, view, { x: 0, y: 0 });
    this.level = levelPose(reportedPlace(mirror, object.slot));
    this.scale = 1 / view.metresPerPixel;
  }

  pixelOf(point: Vec): Point {
    const { centre, level, scale } = this;
    const offset = subtract(point, this.pose.origin);
    return {
      x: centre.x - dot(offset, level.y) * scale,
      y: centre.y - dot(offset, level.x) * scale,
    };
  }
}

/** Those in view, the lowest first. */
export function footprints(map: MapModel, now: number): Footprint[] {
  const found: Footprint[] = [];
  for (const object of shownWith(map, "body")) {
    const { body, appearance } = object.traits;
    const reach = (body?.reach ?? 0) / map.view.metresPerPixel;
    if (!body || reach < LEAST_PIXELS || found.length === MOST_FOOTPRINTS) continue;
    const overhead = new Overhead(map, object, now);
    if (!map.view.contains(overhead.centre, reach)) continue;
    const up = overhead.level.z;
    for (const piece of body.shapes.slice(0, MOST_FOOTPRINTS - found.length)) {
      const pose = poseOfPiece(overhead.pose, piece);
      const rise =
        dot(subtract(pose.origin, overhead.level.origin), up) + reachAlong(piece, pose, up);
      found.push({
        object,
        colour: parseColour(piece.colour ?? appearance?.colour) ?? 0xffffff,
        outline: outlineOf(piece, pose, overhead),
        top: map.mirror.altitude(object.slot) + rise,
      });
    }
  }
  return found.sort((a, b) => a.top - b.top);
}

export function covers({ outline }: Footprint, point: Point): boolean {
  const isInside = (from: Point, index: number) =>
    turnAt(from, outline[(index + 1) % outline.length] ?? from, point) >= -1e-3;
  return outline.length > 2 && outline.every(isInside);
}

function outlineOf({ shape, half }: Piece, pose: Pose, overhead: Overhead): Point[] {
  const { level, scale } = overhead;
  const centre = overhead.pixelOf(pose.origin);
  const flat = (axis: Vec, by: number) => ({
    x: -dot(axis, level.y) * by,
    y: -dot(axis, level.x) * by,
  });
  if (shape === "box") {
    return boxOutline(centre, [
      flat(pose.x, half[0] * scale),
      flat(pose.y, half[1] * scale),
      flat(pose.z, half[2] * scale),
    ]);
  }
  // Half an ellipse at each end of the axis. A cylinder's are flatter the more level it lies.
  const radius = half[0] * scale;
  const isCylinder = shape === "cylinder";
  const end = flat(pose.y, (isCylinder ? half[1] : half[1] - half[0]) * scale);
  const bulge = isCylinder ? radius * Math.abs(dot(pose.y, level.z)) : radius;
  const bearing = Math.atan2(end.y, end.x);
  const [cosine, sine] = [Math.cos(bearing), Math.sin(bearing)];
  const chords = Math.min(Math.ceil(2.5 * Math.sqrt(bulge)) + 1, 48);
  const offsets: Point[] = [];
  for (let chord = 0; chord <= chords; chord++) {
    const angle = (Math.PI * chord) / chords;
    const [ahead, aside] = [bulge * Math.sin(angle), -radius * Math.cos(angle)];
    offsets.push({
      x: end.x + ahead * cosine - aside * sine,
      y: end.y + ahead * sine + aside * cosine,
    });
  }
  return bothSides(centre, offsets);
}

/** Its edges, in the order of their directions, lead halfway round it. */
function boxOutline(centre: Point, halves: Point[]): Point[] {
  const edges = halves
    .filter(({ x, y }) => Math.hypot(x, y) > 0.01)
    .map(({ x, y }) => (y < 0 ? { x: -x, y: -y } : { x, y: Math.abs(y) }))
    .sort((a, b) => Math.atan2(a.y, a.x) - Math.atan2(b.y, b.x));
  let at = edges.reduce((sum, { x, y }) => ({ x: sum.x - x, y: sum.y - y }), { x: 0, y: 0 });
  const corners = edges.map(({ x, y }) => {
    at = { x: at.x + 2 * x, y: at.y + 2 * y };
    return at;
  });
  return bothSides(centre, corners);
}

function bothSides(centre: Point, offsets: Point[]): Point[] {
  const side = (by: number) =>
    offsets.map(({ x, y }) => ({ x: centre.x + by * x, y: centre.y + by * y }));
  return [...side(1), ...side(-1)];
}

function turnAt(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}
