import type { Shape } from "../elements/scene";
import type { LatLon } from "../stream/protocol";
import type { MapView } from "./map-view";
import { type Point, project, RADIANS_PER_DEGREE, shortWay } from "./mercator";

/** A longer leg is split along its great circle, which is the way that vehicles go. */
const LONGEST_LEG_DEGREES = 0.25;
const MOST_SPLITS = 7;

/** A route or area on the unit square. Its x runs on past the date line, without a jump. */
export class Outline {
  /** A closed shape's rings end where they begin. */
  readonly rings: Point[][];
  private readonly left: number;
  private readonly right: number;

  constructor(shape: Shape) {
    const start = project(shape.rings[0]?.[0] ?? [0, 0]).x;
    this.rings = shape.rings.map((ring) => {
      const vertices = shape.closed ? [...ring, ...ring.slice(0, 1)] : ring;
      let x = start;
      return followGreatCircles(vertices).map((vertex) => {
        const point = project(vertex);
        x += shortWay(point.x - x);
        return { x, y: point.y };
      });
    });
    const points = this.rings.flat();
    this.left = points.reduce((least, { x }) => Math.min(least, x), start);
    this.right = points.reduce((most, { x }) => Math.max(most, x), start);
  }

  /** The rings in screen pixels, once for each copy of the world in which they may be in view. */
  onScreen(view: MapView): Point[][][] {
    const box = view.box();
    const copies = [];
    for (let turn = Math.ceil(box.left - this.right); turn <= box.right - this.left; turn++) {
      const place = ({ x, y }: Point) => ({
        x: (x + turn - box.left) * view.scale,
        y: view.screenY(y),
      });
      copies.push(this.rings.map((ring) => ring.map(place)));
    }
    return copies;
  }
}

const outlines = new WeakMap<Shape, Outline>();

export function outlineOf(shape: Shape): Outline {
  const outline = outlines.get(shape) ?? new Outline(shape);
  outlines.set(shape, outline);
  return outline;
}

export function forEachLeg(ring: readonly Point[], visit: (from: Point, to: Point) => void): void {
  let from: Point | undefined;
  for (const to of ring) {
    if (from) visit(from, to);
    from = to;
  }
}

export function followGreatCircles(vertices: readonly LatLon[]): LatLon[] {
  return vertices.flatMap((to, index) => {
    const from = vertices[index - 1];
    return from ? splitLeg(from, to, MOST_SPLITS) : [to];
  });
}

/** The vertices after `from`, up to and including `to`. */
function splitLeg(from: LatLon, to: LatLon, splits: number): LatLon[] {
  const degrees = Math.hypot(to[0] - from[0], 360 * shortWay((to[1] - from[1]) / 360));
  if (splits === 0 || degrees <= LONGEST_LEG_DEGREES) return [to];
  const middle = midpoint(from, to);
  return [...splitLeg(from, middle, splits - 1), ...splitLeg(middle, to, splits - 1)];
}

function midpoint(...ends: [LatLon, LatLon]): LatLon {
  let [x, y, z] = [0, 0, 0];
  for (const [latitude, longitude] of ends) {
    const fromAxis = Math.cos(latitude * RADIANS_PER_DEGREE);
    x += fromAxis * Math.cos(longitude * RADIANS_PER_DEGREE);
    y += fromAxis * Math.sin(longitude * RADIANS_PER_DEGREE);
    z += Math.sin(latitude * RADIANS_PER_DEGREE);
  }
  const latitude = Math.atan2(z, Math.hypot(x, y)) / RADIANS_PER_DEGREE;
  return [latitude, Math.atan2(y, x) / RADIANS_PER_DEGREE];
}
