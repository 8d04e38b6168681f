import type { Trail } from "../elements/scene";
import type { MapModel } from "../map/map-model";
import { mercatorX, mercatorY, shortWay } from "../map/mercator";
import type { Uniforms } from "./gpu";
import { Strokes } from "./strokes";

const MOST_TRAILS = 400;
/** An object that has left the view may still have its trail in it. */
const MARGIN_PIXELS = 300;

/** Track histories, which fade with age. */
export class TrailLayer {
  private readonly strokes: Strokes;
  private chosen: Trail[] = [];

  constructor(
    private readonly map: MapModel,
    uniforms: Uniforms,
  ) {
    this.strokes = new Strokes(map.view, uniforms);
  }

  get mesh() {
    return this.strokes.mesh;
  }

  /** Chooses the trails to draw. */
  survey(selectedSlot: number | undefined): void {
    const { trails } = this.map.scene;
    const selected = trails.of(selectedSlot);
    this.chosen = this.map.inView(trails, MARGIN_PIXELS, MOST_TRAILS);
    if (selected && this.map.mode.shows(selected.visualType) && !this.chosen.includes(selected)) {
      this.chosen.push(selected);
    }
  }

  update(now: number): void {
    const { view, motion, scene } = this.map;
    const from = { x: 0, y: 0 };
    const to = { x: 0, y: 0 };
    const pen = { width: 2, colour: 0, opacity: 0 };
    for (const trail of this.chosen) {
      if (!scene.trails.has(trail)) continue;
      const { history } = trail;
      pen.colour = trail.colour;
      let worldX = motion.locate(trail.slot, now, from).x;
      motion.locateOnScreen(trail.slot, now, view, from);
      for (let index = history.length - 1; index >= 0; index--) {
        // Step by step, so that a trail does not leap across the screen at the world's edge.
        const step = shortWay(mercatorX(history.longitude(index)) - worldX);
        worldX += step;
        to.x = from.x + step * view.scale;
        to.y = view.screenY(mercatorY(history.latitude(index)));
        pen.opacity = 0.15 + (0.75 * (index + 1)) / history.length;
        this.strokes.add(from, to, pen);
        from.x = to.x;
        from.y = to.y;
      }
    }
    this.strokes.commit();
  }
}
