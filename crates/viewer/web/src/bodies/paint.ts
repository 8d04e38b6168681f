// The outlines of paint on the ground, for the map and the globe alike.

import { parseColour } from "../elements/forces";
import {
  between,
  distance,
  geocentric,
  type Place,
  RADIANS,
  travelled,
  wrap,
} from "../globe/space";
import type { MirroredObject } from "../state/mirror";
import type { LatLon } from "../stream/protocol";
import type { Patch } from "../stream/traits";

/** An outline, and then any holes. */
export type Polygon = readonly (readonly LatLon[])[];

export interface Paint {
  colour: number;
  /** Lines lie over areas and spots over both, as sensors see them. */
  layer: number;
  order: Patch["order"];
  /** They may overlap. */
  polygons: Polygon[];
}

/** A leg is cut into pieces of about this many metres, so that it can follow the ground. */
const PIECE_METRES = 2;
const MOST_PIECES = 32;
const LAYERS: Record<string, number> = { area: 0, route: 1 };

const made = new WeakMap<Patch, { key: string; paint: Paint }>();

/** The same object, for as long as the paint is the same. */
export function paintOf(object: MirroredObject, [latitude, longitude]: LatLon): Paint | undefined {
  const { patch } = object.traits;
  if (!patch) return undefined;
  const key = `${latitude} ${longitude}`;
  const known = made.get(patch);
  if (known?.key === key) return known.paint;
  const { kind, points = [], holes = [] } = object;
  const line = (points.length > 1 ? points : [[latitude, longitude]]).map(
    ([north = 0, east = 0]): Place => [north, east, 0],
  );
  const polygons = kind === "area" ? [[points, ...holes]] : stroked(line, patch.width / 2);
  const paint = {
    colour: parseColour(patch.colour) ?? 0,
    layer: LAYERS[kind] ?? 2,
    order: patch.order,
    polygons,
  };
  made.set(patch, { key, paint });
  return paint;
}

export function undermostFirst(a: Paint, b: Paint): number {
  return a.layer - b.layer || a.order[0] - b.order[0] || a.order[1] - b.order[1];
}

/** A disc at each point, and a strip along each leg. */
function stroked(line: Place[], radius: number): Polygon[] {
  const sides = line.length > 1 ? 16 : 48;
  return line.flatMap((to, index) => {
    const disc = Array.from({ length: sides }, (_, at) =>
      travelled(to, (360 * at) / sides, radius),
    );
    const from = line[index - 1];
    if (!from) return [[disc]];
    const east = wrap(to[1] - from[1]) * Math.cos(to[0] * RADIANS);
    const bearing = Math.atan2(east, to[0] - from[0]) / RADIANS;
    const metres = distance(geocentric(from), geocentric(to));
    const pieces = Math.min(Math.ceil(metres / PIECE_METRES), MOST_PIECES);
    const corner = (piece: number, side: number) =>
      travelled(between(from, to, piece / pieces), bearing + side * 90, radius);
    const strips = Array.from({ length: pieces }, (_, at) => [
      [corner(at, -1), corner(at + 1, -1), corner(at + 1, 1), corner(at, 1)],
    ]);
    return [[disc], ...strips];
  });
}
