import { Group, ShapeUtils, Vector2 } from "three";
import { givesWay, type Shape } from "../elements/scene";
import type { MapModel } from "../map/map-model";
import type { Point } from "../map/mercator";
import { forEachLeg, outlineOf } from "../map/outline";
import { tilesInView } from "../map/tiles";
import { Fills } from "./fills";
import { floorOpacity } from "./floor-layer";
import type { Uniforms } from "./gpu";
import { drawGraticule } from "./graticule";
import { type Pen, Strokes } from "./strokes";

const ARROW_PIXELS = 5;
const ARROW_SPACING_PIXELS = 90;

/** What stands still on the map: routes, areas, and the graticule where there is no terrain. */
export class ShapeLayer {
  readonly group = new Group();
  private readonly fills: Fills;
  private readonly strokes: Strokes;
  /** Indices into a shape's rings, laid end to end. */
  private readonly triangles = new WeakMap<Shape, number[][]>();
  private stale = true;
  private highlighted: number | undefined;

  constructor(
    private readonly map: MapModel,
    uniforms: Uniforms,
  ) {
    this.fills = new Fills(uniforms);
    this.strokes = new Strokes(map.view, uniforms);
    this.group.add(this.fills.mesh, this.strokes.mesh);
    const { view, observer, scene, mirror } = map;
    for (const signal of [view.changed, observer.changed, scene.shapes.changed, mirror.started]) {
      signal.listen(() => {
        this.stale = true;
      });
    }
  }

  update(selectedSlot: number | undefined): void {
    if (!this.stale && selectedSlot === this.highlighted) return;
    this.stale = false;
    this.highlighted = selectedSlot;
    const { view, mode, scene, mirror, terrain } = this.map;
    const seesTerrain = terrain && tilesInView(view, terrain).length > 0;
    if (mirror.run && !seesTerrain && floorOpacity(this.map) < 1) drawGraticule(this.strokes, view);
    for (const shape of scene.shapes.items) if (mode.shows(shape.visualType)) this.draw(shape);
    this.fills.commit();
    this.strokes.commit();
  }

  private draw(shape: Shape): void {
    if (shape.slot !== this.highlighted && givesWay(shape, this.map.view.metresPerPixel)) return;
    const pen =
      shape.slot === this.highlighted
        ? { width: 3, colour: 0xffffff, opacity: 1 }
        : { width: shape.closed ? 1.3 : 1.7, colour: shape.colour, opacity: 0.9 };
    for (const rings of outlineOf(shape).onScreen(this.map.view)) {
      for (const ring of rings) {
        forEachLeg(ring, (from, to) => this.strokes.add(from, to, pen));
        if (!shape.closed) this.drawArrows(ring, pen);
      }
      if (shape.closed) this.fill(shape, rings.flat());
    }
  }

  /** Shows which way a route runs, in the middle of legs that are far enough apart. */
  private drawArrows(line: Point[], pen: Pen): void {
    let sinceArrow = ARROW_SPACING_PIXELS / 2;
    forEachLeg(line, (from, to) => {
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      sinceArrow += length;
      if (sinceArrow < ARROW_SPACING_PIXELS || length < 2 * ARROW_PIXELS) return;
      sinceArrow = 0;
      const tip = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
      const x = ((to.x - from.x) / length) * ARROW_PIXELS;
      const y = ((to.y - from.y) / length) * ARROW_PIXELS;
      for (const side of [-0.8, 0.8]) {
        this.strokes.add({ x: tip.x - x - side * y, y: tip.y - y + side * x }, tip, pen);
      }
    });
  }

  private fill(shape: Shape, vertices: Point[]): void {
    const triangles = this.triangles.get(shape) ?? triangulate(outlineOf(shape).rings);
    this.triangles.set(shape, triangles);
    for (const [a = 0, b = 0, c = 0] of triangles) {
      this.fills.add(vertices[a], vertices[b], vertices[c], shape.colour, shape.opacity);
    }
  }
}

function triangulate(rings: Point[][]): number[][] {
  // three.js drops one closing vertex from each ring. Giving it a spare keeps the indices true.
  const [outer = [], ...holes] = rings.map((ring) =>
    [...ring, ...ring.slice(0, 1)].map(({ x, y }) => new Vector2(x, y)),
  );
  const filled = holes.filter((hole) => hole.length > 0);
  return ShapeUtils.triangulateShape(outer, filled);
}
