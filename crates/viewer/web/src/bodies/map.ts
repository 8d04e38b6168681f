// Bodies as the map shows them: each shape's outline from above, in screen pixels.

import { parseColour } from "../elements/forces";
import { type Drawable, Sort } from "../elements/scene";
import { reportedPlace } from "../globe/body";
import { circle } from "../globe/models/shape";
import { along, dot, levelPose, type Pose, subtract, type Vec, within } from "../globe/space";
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
    if (!body || reach < LEAST_PIXELS || found.length > MOST_FOOTPRINTS) continue;
    const overhead = new Overhead(map, object, now);
    if (!map.view.contains(overhead.centre, reach)) continue;
    const up = overhead.level.z;
    for (const piece of body.shapes) {
      const pose = poseOfPiece(overhead.pose, piece);
      const rise =
        dot(subtract(pose.origin, overhead.level.origin), up) + reachAlong(piece, pose, up);
      found.push({
        object,
        colour: parseColour(piece.colour ?? appearance?.colour) ?? 0xffffff,
        outline: hull(rim(piece, pose, overhead).map((point) => overhead.pixelOf(point))),
        top: map.mirror.altitude(object.slot) + rise,
      });
    }
  }
  return found.sort((a, b) => a.top - b.top);
}

export function covers({ outline }: Footprint, point: Point): boolean {
  const isInside = (from: Point, index: number) =>
    turnAt(from, outline[(index + 1) % outline.length] ?? from, point) >= 0;
  return outline.length > 2 && outline.every(isInside);
}

const SIGNS = [-1, 1];

/** Points whose hull, from above, is the shape's outline. */
function rim({ shape, half: [x, y, z] }: Piece, pose: Pose, { level, scale }: Overhead): Vec[] {
  if (shape === "box") {
    return SIGNS.flatMap((a) =>
      SIGNS.flatMap((b) => SIGNS.map((c) => within(pose, [a * x, b * y, c * z]))),
    );
  }
  const round = circle(Math.min(Math.ceil(4 * Math.sqrt(x * scale)) + 4, 64));
  const [u, v, half] = shape === "cylinder" ? [pose.x, pose.z, y] : [level.x, level.y, y - x];
  return SIGNS.flatMap((end) => {
    const centre = along(pose.origin, pose.y, end * half);
    return round.map(([cosine, sine]) => along(along(centre, u, x * cosine), v, x * sine));
  });
}

function turnAt(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function hull(points: Point[]): Point[] {
  const side = () => {
    const chain: Point[] = [];
    for (const point of points) {
      while (
        chain.length > 1 &&
        turnAt(chain.at(-2) as Point, chain.at(-1) as Point, point) <= 1e-6
      )
        chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  // Rounded, so that the ends of an upright edge do not trade places by noise.
  for (const point of points)
    [point.x, point.y] = [Math.round(point.x * 64) / 64, Math.round(point.y * 64) / 64];
  points.sort((a, b) => a.x - b.x || a.y - b.y);
  const lower = side();
  points.reverse();
  return [...lower, ...side()];
}
